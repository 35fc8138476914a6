#include "engines/valkey/engines.hpp"
#include "engines/valkey/pod.hpp"
#include "engines/valkey/sentinel/findings.hpp"

namespace sw::valkey {
namespace {

class SentinelEngine : public reconcile::Engine {
 public:
  SentinelEngine(net::RespClient& resp, Clock& clock) : resp_(resp), clock_(clock) {}

  kube::Resource resource() const override { return {api::apiVersion, "ValkeySentinel", "valkeysentinels"}; }
  api::Definition definition() const override { return SentinelSpec::definition(); }
  reconcile::Endpoint endpoint(const api::Cluster& cluster) const override { return clientEndpoint(cluster); }

  std::vector<reconcile::Pool> pools(const api::Cluster& cluster,
                                     const reconcile::Materials& materials) const override {
    const SentinelSpec spec = SentinelSpec::of(cluster.rawSpec);
    reconcile::Pool servers = poolOfServers(cluster, materials, spec.config);
    servers.shards = 1;
    servers.copies = spec.replicas + 1;
    return {std::move(servers), poolOfSentinels(cluster, materials, spec.sentinel)};
  }

  Json podSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs) const override {
    return podRunning(member.pool == serverPool ? "replica.sh" : "sentinel.sh", cluster, member, inputs);
  }

  Task<std::unique_ptr<reconcile::Findings>> survey(const reconcile::World& world) const override {
    const Caller caller(resp_, clock_, world);
    std::vector<Task<std::vector<Server>>> pools;
    pools.push_back(askPool(caller, serverPool, {}));
    pools.push_back(askPool(caller, sentinelPool, sentinelQuestions(world.cluster.name)));
    auto answers = co_await all(std::move(pools));
    co_return std::make_unique<SentinelFindings>(caller, std::move(answers[0]), std::move(answers[1]));
  }

 private:
  net::RespClient& resp_;
  Clock& clock_;
};

}  // namespace

std::unique_ptr<reconcile::Engine> sentinelEngine(net::RespClient& resp, Clock& clock) {
  return std::make_unique<SentinelEngine>(resp, clock);
}

}  // namespace sw::valkey
