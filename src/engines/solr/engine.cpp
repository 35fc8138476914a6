#include "engines/solr/engine.hpp"

#include "engines/solr/findings.hpp"
#include "engines/solr/pod.hpp"
#include "engines/zookeeper/pool.hpp"

namespace sw::solr {
namespace {

std::vector<reconcile::Pool> poolsOf(const api::Cluster& cluster, const reconcile::Materials& materials) {
  const Spec spec = Spec::of(cluster.rawSpec);
  std::vector all{poolOfNodes(cluster, materials, spec)};
  if (spec.zookeeper.isManaged()) all.push_back(zookeeper::pool(cluster, "zookeeper", spec.zookeeper));
  return all;
}

Json podOf(const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  return member.pool == poolName ? nodeSpec(cluster, member, inputs) : zookeeper::podSpec(cluster, member, inputs);
}

std::vector<std::string> secretsOf(const api::Cluster& cluster) {
  const std::string name = Spec::of(cluster.rawSpec).zookeeper.secretName;
  return name.empty() ? std::vector<std::string>() : std::vector{name};
}

}  // namespace

reconcile::Engine engine(net::HttpClient& http, net::ZooKeeperClient& zookeeper, Clock& clock) {
  return {.resource = {api::apiVersion, "SolrCloud", "solrclouds"},
          .definition = Spec::definition,
          .endpoint =
              [](const api::Cluster&) { return reconcile::Endpoint{"http", defaultUsername, {poolName, servicePort}}; },
          .pools = poolsOf,
          .podSpec = podOf,
          .survey =
              [&](const reconcile::World& world) {
                return reconcile::surveyed(std::make_unique<CloudFindings>(reconcile::HttpCaller{http, clock, world}),
                                           zookeeper);
              },
          .secrets = secretsOf};
}

}  // namespace sw::solr
