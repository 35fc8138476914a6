#include "reconcile/http_caller.hpp"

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

net::HttpCall withLogin(net::HttpCall call, const std::string& username, const std::string& password) {
  call.headers["Authorization"] = "Basic " + toBase64(username + ":" + password);
  return call;
}

}  // namespace sw::reconcile
