#include "engines/valkey/cluster/findings.hpp"
#include "engines/valkey/engines.hpp"
#include "engines/valkey/pod.hpp"

namespace sw::valkey {
namespace {

std::vector<reconcile::Pool> poolsOf(const api::Cluster& cluster, const reconcile::Materials& materials) {
  const ClusterSpec spec = ClusterSpec::of(cluster.rawSpec);
  reconcile::Pool servers = poolOfServers(cluster, materials, spec.config);
  servers.shards = spec.shards;
  servers.copies = spec.replicas + 1;
  servers.ports.push_back({"bus", busPort, true});
  return {std::move(servers)};
}

Json podOf(const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  return podRunning("cluster.sh", cluster, member, inputs);
}

Task<std::unique_ptr<reconcile::Findings>> survey(Caller caller) {
  co_return std::make_unique<ClusterFindings>(caller, co_await askPool(caller, serverPool, clusterQuestions()));
}

}  // namespace

reconcile::Engine clusterEngine(net::RespClient& resp, Clock& clock) {
  return {.resource = {api::apiVersion, "ValkeyCluster", "valkeyclusters"},
          .definition = ClusterSpec::definition,
          .endpoint = clientEndpoint,
          .pools = poolsOf,
          .podSpec = podOf,
          .survey = [&](const reconcile::World& world) { return survey(Caller(resp, clock, world)); }};
}

}  // namespace sw::valkey
