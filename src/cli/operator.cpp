#include "base/log.hpp"
#include "cli/commands.hpp"
#include "cli/engines.hpp"
#include "kube/client.hpp"
#include "kube/leader.hpp"
#include "metrics/metrics.hpp"
#include "net/http_server.hpp"
#include "reconcile/controller.hpp"
#include "webhook/certificate.hpp"
#include "webhook/webhook.hpp"

namespace sw::cli {
namespace {

// The API server goes on sending evictions here until it has seen that this pod is terminating.
constexpr Duration lameDuckTime = 3s;

// One replica. It answers evictions all the time, and reconciles while it leads.
class Operator {
 public:
  Operator(net::Loop& loop, kube::Credentials credentials, const OperatorOptions& options)
      : loop_(loop),
        options_(options),
        metrics_(loop),
        api_(metrics::counted(kube::connect(loop, std::move(credentials)), metrics_)),
        engines_(loop),
        store_(*api_, loop, engines_.all(), options.watchedNamespace),
        events_(*api_, loop, options.identity),
        context_{*api_, loop, store_, events_, verdicts_, options.ns},
        certificate_(*api_, loop, options.ns, options.webhookConfiguration),
        webhook_(context_),
        election_(*api_, loop, options.ns, "shardwarden", options.identity) {}

  Task<Result<int>> run() {
    const Result<net::KeyPair> keys = co_await certificate_.obtain();
    if (!keys) co_return fail("cannot get the webhook's certificate: " + keys.error().message);
    const auto server =
        net::HttpServer::listen(loop_, "", options_.port, *keys, std::bind_front(&Operator::answer, this));
    if (!server) co_return std::unexpected(server.error());
    // The API server would reuse a connection to a replica that has since lost power, and the drain would fail.
    (*server)->stopKeepingAlive();
    const auto exporter =
        net::HttpServer::listen(loop_, "", options_.metricsPort, {}, std::bind_front(&Operator::expose, this));
    if (!exporter) co_return std::unexpected(exporter.error());
    const auto listener =
        store_.listen([this](const reconcile::ClusterKey& key) { metrics_.follow(key, store_.cluster(key)); });

    Scope background;
    background.spawn(store_.run());
    background.spawn(certificate_.keepUp(*keys, std::bind_front(&net::HttpServer::present, server->get())));
    Scope leading;
    leading.spawn(lead());
    log::info("started", {{"version", SHARDWARDEN_VERSION}, {"identity", options_.identity}});

    co_await loop_.terminationSignal();
    log::info("stopping");
    webhook_.hurry();
    leading.cancel();
    metrics_.leading = false;
    co_await election_.release();
    co_await loop_.sleep(lameDuckTime);
    co_await (*server)->drain(webhook::longestWait + 1s);
    co_return 0;
  }

 private:
  Task<> lead() {
    while (!store_.synced()) co_await loop_.sleep(20ms);
    while (true) {
      co_await election_.acquire();
      log::info("leading");
      metrics_.leading = true;
      const reconcile::Controller controller(context_);
      co_await election_.hold();
      metrics_.leading = false;
      log::warn("no longer leading");
    }
  }

  static net::HttpResponse plain(int status, std::string text) { return {status, std::move(text), "text/plain"}; }

  Task<net::HttpResponse> expose(net::HttpRequest request) {
    if (request.path != "/metrics") co_return plain(404, "not found");
    co_return {200, metrics_.render(context_), "text/plain; version=0.0.4"};
  }

  Task<net::HttpResponse> answer(net::HttpRequest request) {
    if (request.path == "/healthz") co_return plain(200, "ok");
    if (!store_.synced() || !certificate_.isTrusted()) co_return plain(503, "starting");
    if (request.path == "/readyz") co_return plain(200, "ok");
    if (request.path != "/eviction" || request.method != "POST") co_return plain(404, "not found");
    const Result<webhook::Eviction> eviction = webhook::parseReview(request.body);
    if (!eviction) co_return plain(400, eviction.error().message);
    const Duration began = loop_.monotonic();
    const webhook::Objection objection = co_await webhook_.review(*eviction);
    metrics_.timeEviction(!objection, loop_.monotonic() - began);
    co_return {200, webhook::reviewReply(*eviction, objection)};
  }

  net::Loop& loop_;
  const OperatorOptions& options_;
  metrics::Metrics metrics_;
  std::unique_ptr<kube::Api> api_;
  Engines engines_;
  reconcile::Store store_;
  kube::EventRecorder events_;
  reconcile::Tally verdicts_;
  reconcile::Context context_;
  webhook::Certificate certificate_;
  webhook::Webhook webhook_;
  kube::LeaderElection election_;
};

}  // namespace

Result<int> runOperator(const OperatorOptions& options) {
  Result<kube::Credentials> credentials = kube::loadCredentials(options.kubeconfig, options.context);
  if (!credentials) return std::unexpected(credentials.error());
  net::Loop loop;
  Operator replica(loop, *std::move(credentials), options);
  return loop.finish(replica.run());
}

}  // namespace sw::cli
