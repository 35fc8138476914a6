#include "reconcile/http_caller.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"

namespace sw::reconcile {

Task<Result<net::HttpMessage>> HttpCaller::send(std::string member, net::HttpCall call, Duration timeout,
                                                std::string portName) const {
  const Result<const Pod*> pod = world.runningPod(member);
  if (!pod) co_return std::unexpected(pod.error());
  if (portName.empty()) portName = (*pod)->seat.pool;
  const auto port = (*pod)->ports.find(portName);
  if (port == (*pod)->ports.end()) co_return fail("has no port named " + portName);
  auto reply = co_await http.send((*pod)->ip, static_cast<std::uint16_t>(port->second), std::move(call), timeout);
  if (!reply) co_return fail("does not answer: " + reply.error().message);
  co_return reply;
}

Result<Json> jsonOf(const Result<net::HttpMessage>& reply, std::string_view complaintAt) {
  constexpr std::size_t longestComplaint = 300;
  if (!reply) return std::unexpected(reply.error());
  Result<Json> body = parseJson(reply->body);
  std::error_code absent;
  const Json* complaint = body ? body->find_pointer(complaintAt, absent) : nullptr;
  std::string why(net::reasonPhrase(reply->status));
  if (complaint != nullptr && !complaint->is_null()) {
    why = (complaint->is_string() ? text(*complaint) : serialize(*complaint)).substr(0, longestComplaint);
  } else if (reply->status == 200) {
    return body ? std::move(body) : fail("answers with something other than JSON");
  }
  return fail(fmt::format("answers {} {}", reply->status, why),
              reply->status == 404 ? Error::Kind::NotFound : Error::Kind::Other);
}

net::HttpCall withLogin(net::HttpCall call, const std::string& username, const std::string& password) {
  call.headers["Authorization"] = "Basic " + toBase64(username + ":" + password);
  return call;
}

}  // namespace sw::reconcile
