#include "engines/clickhouse/pod.hpp"

#include <fmt/core.h>

#include "engines/clickhouse/dialect.hpp"
#include "engines/clickhouse/xml.hpp"
#include "reconcile/process.hpp"

namespace sw::clickhouse {
namespace {

constexpr auto keeperPool = "keeper";
constexpr int raftPort = 9234;
constexpr int replicationPort = 9009;
constexpr int user = 101;

reconcile::Pool poolOfKeepers(const api::Cluster& cluster, const Keeper& keeper) {
  reconcile::Pool pool = zookeeper::pool(cluster, "keeper", keeper);
  if (keeper.type == Keeper::Type::ZooKeeper) return pool;
  pool.name = keeperPool;
  pool.ports = {{keeperPool, zookeeper::clientPort, true}, {"raft", raftPort, true}};
  pool.inputs.as_object()["version"] = cluster.spec.version;
  return pool;
}

StringMap serverVariables(const api::Member& member, const api::Spec& chosen, json::object config) {
  const json::object users = reconcile::pick(config, {"profiles", "quotas", "users"});
  for (const auto& [key, value] : users) config.erase(key);
  if (const auto limit = reconcile::memoryLimit(chosen)) config.emplace("max_server_memory_usage", *limit / 10 * 9);
  return {{"SHARD", std::to_string(member.shard.value_or(0))},
          {"ANNOUNCES_IP", Dialect::of(chosen.version).resolvesOnce ? "yes" : ""},
          {"CONFIG", toXml(config)},
          {"USERS", toXml(users)}};
}

}  // namespace

const zookeeper::Dialect& dialectOf(const Spec& spec) {
  static const zookeeper::Dialect keeper{keeperPool, "Keeper", "/keeper/config",
                                         fmt::format("{};participant;1", raftPort), false};
  return spec.keeper.type == Keeper::Type::Keeper ? keeper : zookeeper::apache();
}

std::vector<reconcile::Pool> poolsOf(const api::Cluster& cluster, const reconcile::Materials& materials) {
  const Spec spec = Spec::of(cluster.rawSpec);
  json::object inputs = reconcile::commonInputs(cluster, materials);
  if (!fields(spec.config).empty()) inputs["config"] = spec.config;
  const auto unfit = unfitName(spec.config);
  return {
      {.name = poolName,
       .shards = spec.shards,
       .copies = spec.replicas,
       .storage = cluster.spec.storage,
       .ports = {{poolName, httpPort}, {"native", nativePort}, {"replication", replicationPort, true}},
       .inputs = std::move(inputs),
       .rostered = true,
       .fills = true,
       .rollsAfter = dialectOf(spec).pool,
       .objection = unfit ? fmt::format("the key \"{}\" in config cannot be the name of an XML element", *unfit) : ""},
      poolOfKeepers(cluster, spec.keeper)};
}

Json podOf(const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  if (member.pool == zookeeper::poolName) return zookeeper::podSpec(cluster, member, inputs);
  const auto chosen = api::read<api::Spec>(inputs);
  reconcile::Process process{.image = "docker.io/clickhouse/clickhouse-keeper:" + chosen.version,
                             .user = user,
                             .script = "keeper.sh",
                             .dataPath = "/var/lib/clickhouse",
                             .probedOnce = true,
                             .lingers = true};
  if (member.pool == poolName) {
    process.image = "docker.io/clickhouse/clickhouse-server:" + chosen.version;
    process.script = "clickhouse.sh";
    process.variables = serverVariables(member, chosen, fields(inputs, "config"));
    process.healthPath = "/ping";
  }
  return reconcile::podRunning(process, cluster, member, chosen);
}

}  // namespace sw::clickhouse
