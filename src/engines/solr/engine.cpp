#include "engines/solr/engine.hpp"

#include "engines/solr/findings.hpp"
#include "engines/solr/pod.hpp"
#include "engines/zookeeper/pool.hpp"

namespace sw::solr {
namespace {

class SolrEngine : public reconcile::Engine {
 public:
  SolrEngine(net::HttpClient& http, net::ZooKeeperClient& zookeeper, Clock& clock)
      : http_(http), zookeeper_(zookeeper), clock_(clock) {}

  kube::Resource resource() const override { return {api::apiVersion, "SolrCloud", "solrclouds"}; }
  api::Definition definition() const override { return Spec::definition(); }
  reconcile::Endpoint endpoint(const api::Cluster& /*cluster*/) const override {
    return {"http", defaultUsername, {poolName, servicePort}};
  }

  std::vector<std::string> secrets(const api::Cluster& cluster) const override {
    const std::string name = Spec::of(cluster.rawSpec).zookeeper.secretName;
    return name.empty() ? std::vector<std::string>() : std::vector{name};
  }

  std::vector<reconcile::Pool> pools(const api::Cluster& cluster,
                                     const reconcile::Materials& materials) const override {
    const Spec spec = Spec::of(cluster.rawSpec);
    std::vector all{poolOfNodes(cluster, materials, spec)};
    if (spec.zookeeper.isManaged()) all.push_back(zookeeper::pool(cluster, "zookeeper", spec.zookeeper));
    return all;
  }

  Json podSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs) const override {
    return member.pool == poolName ? nodeSpec(cluster, member, inputs) : zookeeper::podSpec(cluster, member, inputs);
  }

  Task<std::unique_ptr<reconcile::Findings>> survey(const reconcile::World& world) const override {
    auto findings = std::make_unique<CloudFindings>(reconcile::HttpCaller{http_, clock_, world});
    co_await findings->survey(zookeeper_);
    co_return findings;
  }

 private:
  net::HttpClient& http_;
  net::ZooKeeperClient& zookeeper_;
  Clock& clock_;
};

}  // namespace

std::unique_ptr<reconcile::Engine> engine(net::HttpClient& http, net::ZooKeeperClient& zookeeper, Clock& clock) {
  return std::make_unique<SolrEngine>(http, zookeeper, clock);
}

}  // namespace sw::solr
