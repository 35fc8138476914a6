// Runs the survey and the schema copy against whatever answers on standard input, one line of JSON for each query.
#include <iostream>

#include "engines/clickhouse/schema.hpp"
#include "engines/clickhouse/server.hpp"
#include "net/loop.hpp"

namespace sw::clickhouse {
namespace {

struct Pipe : net::HttpClient {
  Task<Result<net::HttpMessage>> send(std::string ip, std::uint16_t /*port*/, net::HttpCall call,
                                      Duration /*timeout*/) override {
    std::cout << serialize(Json{{"host", ip}, {"target", call.target}, {"sql", call.body}}) << '\n' << std::flush;
    std::string line;
    std::getline(std::cin, line);
    const Json reply = parseJson(line).value();
    co_return net::HttpMessage{.status = static_cast<int>(number(reply, "status")), .body = text(reply, "body")};
  }
};

Task<> probe(Clock& clock) {
  Pipe pipe;
  Server server{.host = {&pipe, "old", "old"}};
  co_await server.ask(true);
  std::set<TableName> names;
  json::array withRows;
  for (const auto& [name, table] : server.tables) {
    if (name.database != "default") names.insert(name);
    if (table.hasRows) withRows.emplace_back(name.name);
  }
  server.tables[{"made", "up"}] = {.path = "/made/up", .queued = 1};
  co_await server.catchUp(clock, {{"/made/up", 0}});
  const Result<> copied = co_await copySchema(server.host, {&pipe, "new", "new"}, names);
  const json::object found{{"silence", server.silence.value_or(Error{}).message},
                           {"lag", server.lag.value_or("")},
                           {"copy", copied ? "" : copied.error().message},
                           {"readOnly", server.fence.readOnly},
                           {"withRows", withRows},
                           {"detached", json::array(server.detachedParts.begin(), server.detachedParts.end())}};
  std::cout << serialize(found) << '\n';
}

}  // namespace
}  // namespace sw::clickhouse

int main() try {
  sw::net::Loop loop;
  loop.run(sw::clickhouse::probe(loop));
  return 0;
} catch (const std::exception&) {
  return 1;
}
