#include "engines/valkey/cluster/findings.hpp"
#include "engines/valkey/engines.hpp"
#include "engines/valkey/pod.hpp"

namespace sw::valkey {
namespace {

class ClusterEngine : public reconcile::Engine {
 public:
  ClusterEngine(net::RespClient& resp, Clock& clock) : resp_(resp), clock_(clock) {}

  kube::Resource resource() const override { return {api::apiVersion, "ValkeyCluster", "valkeyclusters"}; }
  api::Definition definition() const override { return ClusterSpec::definition(); }
  reconcile::Endpoint endpoint(const api::Cluster& cluster) const override { return clientEndpoint(cluster); }

  std::vector<reconcile::Pool> pools(const api::Cluster& cluster,
                                     const reconcile::Materials& materials) const override {
    const ClusterSpec spec = ClusterSpec::of(cluster.rawSpec);
    reconcile::Pool servers = poolOfServers(cluster, materials, spec.config);
    servers.shards = spec.shards;
    servers.copies = spec.replicas + 1;
    servers.ports.push_back({"bus", busPort, true});
    return {std::move(servers)};
  }

  Json podSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs) const override {
    return podRunning("cluster.sh", cluster, member, inputs);
  }

  Task<std::unique_ptr<reconcile::Findings>> survey(const reconcile::World& world) const override {
    const Caller caller(resp_, clock_, world);
    co_return std::make_unique<ClusterFindings>(caller, co_await askPool(caller, serverPool, clusterQuestions()));
  }

 private:
  net::RespClient& resp_;
  Clock& clock_;
};

}  // namespace

std::unique_ptr<reconcile::Engine> clusterEngine(net::RespClient& resp, Clock& clock) {
  return std::make_unique<ClusterEngine>(resp, clock);
}

}  // namespace sw::valkey
