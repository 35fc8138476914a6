#include "engines/yugabyte/engine.hpp"

#include "engines/yugabyte/findings.hpp"
#include "engines/yugabyte/pod.hpp"

namespace sw::yugabyte {
namespace {

class YugabyteEngine : public reconcile::Engine {
 public:
  YugabyteEngine(net::HttpClient& http, Clock& clock) : http_(http), clock_(clock) {}

  kube::Resource resource() const override { return {api::apiVersion, "YugabyteCluster", "yugabyteclusters"}; }
  api::Definition definition() const override { return Spec::definition(); }
  reconcile::Endpoint endpoint(const api::Cluster& /*cluster*/) const override {
    return {"postgresql", defaultUsername, {tserverPool, ysqlPort}};
  }

  std::vector<reconcile::Pool> pools(const api::Cluster& cluster,
                                     const reconcile::Materials& materials) const override {
    return poolsOf(cluster, materials);
  }

  Json podSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs) const override {
    return podOf(cluster, member, inputs);
  }

  Task<std::unique_ptr<reconcile::Findings>> survey(const reconcile::World& world) const override {
    auto findings = std::make_unique<UniverseFindings>(reconcile::HttpCaller{http_, clock_, world});
    co_await findings->survey();
    co_return findings;
  }

 private:
  net::HttpClient& http_;
  Clock& clock_;
};

}  // namespace

std::unique_ptr<reconcile::Engine> engine(net::HttpClient& http, Clock& clock) {
  return std::make_unique<YugabyteEngine>(http, clock);
}

}  // namespace sw::yugabyte
