#include "engines/clickhouse/host.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "engines/clickhouse/pod.hpp"
#include "reconcile/http_caller.hpp"

namespace sw::clickhouse {

std::string peerPassword(const std::string& internalPassword) {
  return sha256Hex("peer" + internalPassword).substr(0, 24);
}

std::string identifier(std::string_view name) { return "`" + escaped(name, "\\`", '\\') + "`"; }
std::string literal(std::string_view text) { return "'" + escaped(text, "\\'", '\\') + "'"; }

std::string TableName::filter(std::string_view tableColumn) const {
  return fmt::format("database = {} AND {} = {}", literal(database), tableColumn, literal(name));
}

Task<Result<std::string>> Host::send(std::string sql, Duration timeout, StringMap parameters) const {
  // Otherwise an error can follow a 200.
  parameters.insert({{"wait_end_of_query", "1"}, {"output_format_json_quote_64bit_integers", "0"}});
  const net::HttpCall call{"POST", "/?" + queryString(parameters), "", "text/plain", std::move(sql)};
  auto reply = co_await http->send(ip, httpPort, reconcile::withLogin(call, user, password), timeout);
  if (!reply) co_return fail("does not answer: " + reply.error().message);
  if (reply->status == 200) co_return std::move(reply->body);
  const std::string message = reply->body.substr(0, std::min<std::size_t>(reply->body.find('\n'), 300));
  co_return fail("answers: " +
                 (message.contains(peerPassword(password).substr(0, 8)) ? message.substr(0, 9) : message));
}

Task<Result<json::array>> Host::select(std::string sql, Duration timeout, StringMap parameters) const {
  const auto body = co_await send(sql + " FORMAT JSON", timeout, std::move(parameters));
  if (!body) co_return std::unexpected(body.error());
  const Json result = parseJson(*body).value_or(Json());
  if (!at(result, "data").is_array() || !at(result, "exception").is_null())
    co_return fail("gives an incomplete answer");
  co_return items(result, "data");
}

Task<Result<std::int64_t>> Host::count(std::string sql, Duration timeout) const {
  const auto rows = co_await select(std::move(sql), timeout);
  if (!rows) co_return std::unexpected(rows.error());
  co_return rows->empty() ? 0 : number(rows->front(), "n");
}

Task<Result<>> Host::execute(std::string sql, Duration timeout, StringMap parameters) const {
  co_return withoutValue(co_await send(std::move(sql), timeout, std::move(parameters)));
}

Task<Result<bool>> Host::isReadOnly() const {
  const Host asPeer{http, member, ip, peerUser, peerPassword(password), version};
  const auto set =
      co_await asPeer.count("SELECT count() AS n FROM system.settings WHERE name = 'readonly' AND value != '0'");
  if (!set) co_return std::unexpected(set.error());
  co_return *set > 0;
}

}  // namespace sw::clickhouse
