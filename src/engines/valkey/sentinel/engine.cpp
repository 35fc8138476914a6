#include "engines/valkey/engines.hpp"
#include "engines/valkey/pod.hpp"
#include "engines/valkey/sentinel/findings.hpp"

namespace sw::valkey {
namespace {

std::vector<reconcile::Pool> poolsOf(const api::Cluster& cluster, const reconcile::Materials& materials) {
  const SentinelSpec spec = SentinelSpec::of(cluster.rawSpec);
  reconcile::Pool servers = poolOfServers(cluster, materials, spec.config);
  servers.shards = 1;
  servers.copies = spec.replicas + 1;
  return {std::move(servers), poolOfSentinels(cluster, materials, spec.sentinel)};
}

Json podOf(const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  return podRunning(member.pool == serverPool ? "replica.sh" : "sentinel.sh", cluster, member, inputs);
}

Task<std::unique_ptr<reconcile::Findings>> survey(Caller caller) {
  std::vector<Task<std::vector<Server>>> pools;
  pools.push_back(askPool(caller, serverPool, {}));
  pools.push_back(askPool(caller, sentinelPool, sentinelQuestions(caller.world().cluster.name)));
  auto answers = co_await all(std::move(pools));
  co_return std::make_unique<SentinelFindings>(caller, std::move(answers[0]), std::move(answers[1]));
}

}  // namespace

reconcile::Engine sentinelEngine(net::RespClient& resp, Clock& clock) {
  return {.resource = {api::apiVersion, "ValkeySentinel", "valkeysentinels"},
          .definition = SentinelSpec::definition,
          .endpoint = clientEndpoint,
          .pools = poolsOf,
          .podSpec = podOf,
          .survey = [&](const reconcile::World& world) { return survey(Caller(resp, clock, world)); }};
}

}  // namespace sw::valkey
