#include "engines/yugabyte/pod.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "engines/yugabyte/spec.hpp"

namespace sw::yugabyte {
namespace {

// A flag file has no quoting.
std::string objectionTo(const Flags& flags) {
  for (const auto& [name, value] : flags) {
    if (value.text.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
      return fmt::format("the value of the flag {} has a line break", name);
  }
  return "";
}

}  // namespace

std::vector<reconcile::Pool> poolsOf(const api::Cluster& cluster, const reconcile::Materials& materials) {
  Spec spec = Spec::of(cluster.rawSpec);
  json::object inputs = reconcile::commonInputs(cluster, materials);
  json::object masterInputs = reconcile::pick(inputs, {"version", "image", "configFiles", "filesDigest"});
  if (!spec.config.empty()) inputs["config"] = api::write(spec.config);
  if (!spec.master.config.empty()) masterInputs["config"] = api::write(spec.master.config);

  reconcile::Pool tservers{.name = tserverPool,
                           .copies = spec.tserver.replicas,
                           .storage = cluster.spec.storage,
                           .ports = {{tserverPool, ysqlPort},
                                     {"ycql", ycqlPort},
                                     {tserverHttp, 9000, true},
                                     {"tserver-rpc", tserverRpcPort, true}},
                           .inputs = std::move(inputs),
                           .rostered = true,
                           .objection = objectionTo(spec.config)};
  spec.master.replicas = spec.replicationFactor;
  reconcile::Pool masters = reconcile::sidePool(cluster, masterPool, "master", spec.master, std::move(masterInputs));
  masters.ports = {{masterPool, 7000, true}, {"master-rpc", masterRpcPort, true}};
  masters.rostered = masters.founds = true;
  masters.objection = objectionTo(spec.master.config);

  // No tserver may be newer than a master.
  if (versionParts(cluster.spec.version) < versionParts(cluster.status.version)) {
    masters.rollsAfter = tserverPool;
  } else {
    tservers.rollsAfter = masterPool;
  }
  return {std::move(tservers), std::move(masters)};
}

reconcile::Process processOf(std::string_view script, const api::Spec& chosen) {
  return {.image = "docker.io/yugabytedb/yugabyte:" + chosen.version,
          .user = 10001,
          .script = script,
          .dataPath = "/mnt/disk0"};
}

Json podOf(const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  const auto chosen = api::read<api::Spec>(inputs);
  auto flags = api::read<Flags>(at(inputs, "config"));
  flags.try_emplace("callhome_enabled", "false");
  flags.try_emplace("logtostderr", "true");
  // After each election among the masters, no tserver could hand over for the default two minutes.
  if (member.pool == masterPool) flags.try_emplace("load_balancer_initial_delay_secs", "15");
  // The rest is for what the server does not count, such as a tserver's PostgreSQL backends.
  if (const auto limit = reconcile::memoryLimit(chosen))
    flags.try_emplace("memory_limit_hard_bytes", std::to_string(*limit / 100 * (member.pool == masterPool ? 85 : 60)));
  std::string lines;
  for (const auto& [name, value] : flags) lines += fmt::format("--{}={}\n", name, value.text);

  reconcile::Process process = processOf("yugabyte.sh", chosen);
  process.variables = {
      {"POOL", member.pool}, {"FLAGS", lines}, {"AUTH", cluster.spec.auth.disabled ? "false" : "true"}};
  process.lingers = member.pool == tserverPool;
  Json pod = reconcile::podRunning(process, cluster, member, chosen);
  pod.at("containers")
      .at(0)
      .at("env")
      .as_array()
      .push_back({{"name", "NODE_NAME"}, {"valueFrom", {{"fieldRef", {{"fieldPath", "spec.nodeName"}}}}}});
  return pod;
}

}  // namespace sw::yugabyte
