#include "base/log.hpp"
#include "cli/commands.hpp"
#include "cli/engines.hpp"
#include "kube/client.hpp"
#include "kube/leader.hpp"
#include "net/http_server.hpp"
#include "reconcile/controller.hpp"
#include "webhook/certificate.hpp"
#include "webhook/webhook.hpp"

namespace sw::cli {
namespace {

// The API server goes on sending evictions here until it has seen that this pod is terminating.
constexpr Duration lameDuckTime = 3s;
constexpr Duration certificateCheckInterval = 10s;

// One replica. It answers evictions all the time, and reconciles while it leads.
class Operator {
 public:
  Operator(net::Loop& loop, kube::Api& api, const OperatorOptions& options)
      : loop_(loop),
        options_(options),
        engines_(loop),
        store_(api, loop, engines_.all()),
        events_(api, loop, options.identity),
        context_{api, loop, store_, events_, options.ns},
        webhook_(context_),
        election_(api, loop, options.ns, "shardwarden", options.identity) {}

  Task<Result<>> run() {
    const Result<net::KeyPair> keys = co_await webhook::obtainCertificate(context_.api, options_.ns);
    if (!keys) co_return fail("cannot get the webhook's certificate: " + keys.error().message);
    const auto server = net::HttpsServer::listen(
        loop_, "", options_.port, *keys, [this](net::HttpRequest request) { return answer(std::move(request)); });
    if (!server) co_return std::unexpected(server.error());

    Scope background;
    background.spawn(store_.run());
    background.spawn(keepTrusted(keys->certificatePem));
    Scope leading;
    leading.spawn(lead());
    log::info("started", {{"version", SHARDWARDEN_VERSION}, {"identity", options_.identity}});

    co_await loop_.terminationSignal();
    log::info("stopping");
    webhook_.hurry();
    (*server)->stopKeepingAlive();
    leading.cancel();
    co_await election_.release();
    co_await loop_.sleep(lameDuckTime);
    co_await (*server)->drain(webhook::longestWait + 1s);
    co_return {};
  }

 private:
  Task<> lead() {
    while (!store_.synced()) co_await loop_.sleep(20ms);
    while (true) {
      co_await election_.acquire();
      log::info("leading");
      const reconcile::Controller controller(context_);
      co_await election_.hold();
      log::warn("no longer leading");
    }
  }

  // Installing the chart again can take the certificate out of the webhook's configuration.
  Task<> keepTrusted(std::string certificatePem) {
    for (Backoff retry{100ms, certificateCheckInterval};;) {
      const Result<> published = co_await webhook::publishCertificate(context_.api, certificatePem);
      if (!published) log::warn("cannot publish the webhook's certificate", {{"error", published.error().message}});
      trusted_ = trusted_ || published;
      co_await loop_.sleep(published ? certificateCheckInterval : retry.next());
    }
  }

  Task<net::HttpResponse> answer(net::HttpRequest request) {
    const auto plain = [](int status, std::string text) {
      return net::HttpResponse{status, std::move(text), "text/plain"};
    };
    if (request.path == "/healthz") co_return plain(200, "ok");
    if (!store_.synced() || !trusted_) co_return plain(503, "starting");
    if (request.path == "/readyz") co_return plain(200, "ok");
    if (request.path != "/eviction" || request.method != "POST") co_return plain(404, "not found");
    const Result<webhook::Eviction> eviction = webhook::parseReview(request.body);
    if (!eviction) co_return plain(400, eviction.error().message);
    co_return {200, webhook::reviewReply(*eviction, co_await webhook_.review(*eviction))};
  }

  net::Loop& loop_;
  const OperatorOptions& options_;
  Engines engines_;
  reconcile::Store store_;
  kube::EventRecorder events_;
  reconcile::Context context_;
  webhook::Webhook webhook_;
  kube::LeaderElection election_;
  bool trusted_ = false;
};

Task<> runInto(Operator& replica, Result<>& outcome) { outcome = co_await replica.run(); }

}  // namespace

Result<> runOperator(const OperatorOptions& options) {
  Result<kube::Credentials> credentials = kube::loadCredentials(options.kubeconfig, options.context);
  if (!credentials) return std::unexpected(credentials.error());
  net::Loop loop;
  const std::unique_ptr<kube::Api> api = kube::connect(loop, *std::move(credentials));
  Operator replica(loop, *api, options);
  Result<> outcome;
  loop.run(runInto(replica, outcome));
  return outcome;
}

}  // namespace sw::cli
