#include "kube/client.hpp"

#include <charconv>

#include "base/file.hpp"
#include "kube/protocol.hpp"

namespace sw::kube {
namespace {

constexpr Duration callLimit = 15s;
constexpr Duration watchSilenceLimit = watchDuration + 15s;

Duration retryDelay(std::string_view retryAfter) {
  int seconds = 1;
  std::from_chars(retryAfter.begin(), retryAfter.end(), seconds);
  return std::chrono::seconds(std::max(seconds, 1));
}

class Client : public Api {
 public:
  Client(net::Loop& loop, Credentials credentials)
      : clock_(loop),
        credentials_(std::move(credentials)),
        http_(loop, credentials_.host, credentials_.port, credentials_.tls) {}

  Task<Result<Json>> send(Request request) override {
    // Without a name the path is the collection's, and a Delete would take every object in it.
    if (request.ref.name.empty() && request.verb != Verb::List && request.verb != Verb::Create) {
      co_return fail("the request names no object", Error::Kind::Rejected);
    }
    const auto call = authorized(toCall(request));
    if (!call) co_return std::unexpected(call.error());
    const Duration deadline = clock_.monotonic() + callLimit;
    for (;;) {
      const auto response = co_await http_.send(*call, deadline - clock_.monotonic());
      if (!response) co_return fromServer(response.error());
      if (response->status / 100 == 2) co_return parseJson(response->body);
      const Duration delay = retryDelay(response->retryAfter);
      if (response->status != 429 || clock_.monotonic() + delay >= deadline) {
        co_return statusError(request.ref.resource, response->status, response->body);
      }
      co_await clock_.sleep(delay);
    }
  }

  Task<Result<>> watch(Ref collection, std::string labelSelector, std::string resourceVersion,
                       std::function<void(const WatchEvent&)> report) override {
    const auto call = authorized(toWatchCall(collection, labelSelector, resourceVersion));
    if (!call) co_return std::unexpected(call.error());
    const auto response = co_await http_.stream(*call, watchSilenceLimit, [&](std::string_view line) -> Result<> {
      const auto event = parseWatchLine(collection.resource, line);
      if (!event) return std::unexpected(event.error());
      report(*event);
      return {};
    });
    if (!response) co_return fromServer(response.error());
    if (response->status != 200) co_return statusError(collection.resource, response->status, response->body);
    co_return {};
  }

 private:
  Result<net::HttpCall> authorized(net::HttpCall call) const {
    const auto token = credentials_.tokenFile.empty() ? credentials_.token : readFile(credentials_.tokenFile);
    if (!token) return fail(token.error().message);  // Never NotFound, which would say that the object is gone.
    call.bearerToken = token->substr(0, token->find_last_not_of(" \r\n") + 1);
    call.target.insert(0, credentials_.pathPrefix);
    return call;
  }

  std::unexpected<Error> fromServer(const Error& error) const {
    return fail("the API server at " + net::authority(credentials_.host, credentials_.port) + ": " + error.message,
                error.kind);
  }

  Clock& clock_;
  Credentials credentials_;
  net::HttpsClient http_;
};

}  // namespace

std::unique_ptr<Api> connect(net::Loop& loop, Credentials credentials) {
  return std::make_unique<Client>(loop, std::move(credentials));
}

}  // namespace sw::kube
