#include "engines/clickhouse/engine.hpp"

#include "engines/clickhouse/findings.hpp"
#include "engines/clickhouse/pod.hpp"

namespace sw::clickhouse {
namespace {

class ClickHouseEngine : public reconcile::Engine {
 public:
  ClickHouseEngine(net::HttpClient& http, net::ZooKeeperClient& zookeeper, Clock& clock)
      : http_(http), zookeeper_(zookeeper), clock_(clock) {}

  kube::Resource resource() const override { return {api::apiVersion, "ClickHouseCluster", "clickhouseclusters"}; }
  api::Definition definition() const override { return Spec::definition(); }
  reconcile::Endpoint endpoint(const api::Cluster& /*cluster*/) const override {
    return {"http", defaultUsername, {poolName, httpPort}};
  }

  std::vector<reconcile::Pool> pools(const api::Cluster& cluster,
                                     const reconcile::Materials& materials) const override {
    return poolsOf(cluster, materials);
  }

  Json podSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs) const override {
    return podOf(cluster, member, inputs);
  }

  Task<std::unique_ptr<reconcile::Findings>> survey(const reconcile::World& world) const override {
    auto findings = std::make_unique<ClusterFindings>(world, clock_);
    co_await findings->survey(http_, zookeeper_);
    co_return findings;
  }

 private:
  net::HttpClient& http_;
  net::ZooKeeperClient& zookeeper_;
  Clock& clock_;
};

}  // namespace

std::unique_ptr<reconcile::Engine> engine(net::HttpClient& http, net::ZooKeeperClient& zookeeper, Clock& clock) {
  return std::make_unique<ClickHouseEngine>(http, zookeeper, clock);
}

}  // namespace sw::clickhouse
