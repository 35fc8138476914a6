#include "engines/solr/pod.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "engines/zookeeper/pool.hpp"
#include "reconcile/files.hpp"
#include "reconcile/names.hpp"
#include "reconcile/process.hpp"
#include "solr_scripts.hpp"

namespace sw::solr {
namespace {

// Java's argument files and its properties files both read a value that is written this way.
std::string javaText(std::string_view text) {
  std::string safe;
  for (const char letter : escaped(text, "\\\"", '\\')) {
    safe += letter == '\n' ? "\\n" : letter == '\r' ? "\\r" : std::string(1, letter);
  }
  return safe;
}

}  // namespace

reconcile::Pool poolOfNodes(const api::Cluster& cluster, const reconcile::Materials& materials, const Spec& spec) {
  json::object inputs = reconcile::commonInputs(cluster, materials);
  for (const auto& [key, value] : reconcile::pick(cluster.rawSpec, {"solrAddressability", "modules", "config"}))
    inputs[key] = value;
  if (!spec.zookeeper.isManaged()) inputs["zookeeper"] = {{"connectString", spec.zookeeper.connectString}};
  return {.name = poolName,
          .copies = spec.replicas,
          .storage = cluster.spec.storage,
          .ports = {{poolName, spec.solrAddressability.podPort}},
          .inputs = std::move(inputs),
          .rostered = true,
          .fills = true,
          .rollsAfter = zookeeper::poolName};
}

Json nodeSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  const auto chosen = api::read<api::Spec>(inputs);
  const Spec own = Spec::of(inputs);
  std::string properties;
  for (const auto& [name, value] : own.config) properties += fmt::format("\"-D{}={}\"\n", name, javaText(value.text));
  // The client shares its session's time among the hosts. With one, a try at a dead server would use all of it.
  const std::string service = reconcile::serviceHost(cluster, zookeeper::service(cluster, zookeeper::poolName));
  const std::vector managed(5, fmt::format("{}:{}", service, zookeeper::clientPort));
  StringMap variables{{"PROPERTIES", properties},
                      {"SOLR_PORT", std::to_string(own.solrAddressability.podPort)},
                      {"SOLR_MODULES", fmt::format("{}", fmt::join(own.modules, ","))},
                      {"ZK_HOST", own.zookeeper.isManaged() ? fmt::format("{}", fmt::join(managed, ","))
                                                            : own.zookeeper.connectString}};
  // The other half is for the index, which Lucene maps into memory.
  if (const auto limit = reconcile::memoryLimit(chosen)) variables["SOLR_HEAP"] = fmt::format("{}m", *limit / 2 >> 20);

  // Health needs ZooKeeper, so it holds back only a node that is starting. One that runs can answer queries without.
  return reconcile::podRunning({.image = "docker.io/library/solr:" + chosen.version,
                                .user = 8983,
                                .script = "solr.sh",
                                .dataPath = "/var/solr",
                                .variables = std::move(variables),
                                .passwordVariable = "INTERNAL_PASSWORD",
                                .port = own.solrAddressability.podPort,
                                .healthPath = "/solr/admin/info/health",
                                .probedOnce = true,
                                .beforeStop = "step-down.sh"},
                               cluster, member, chosen);
}

std::pair<std::string, std::string> zookeeperLogin(const reconcile::World& world, const Spec& spec) {
  if (spec.zookeeper.isManaged()) return {reconcile::operatorUser, world.materials.internalPassword};
  const auto found = world.materials.secrets.find(spec.zookeeper.secretName);
  StringMap data = found == world.materials.secrets.end() ? StringMap() : found->second;
  return {data["username"], data["password"]};
}

void keepMountedFiles(reconcile::Plan& plan, const Spec& spec, StringMap files) {
  const reconcile::Materials& materials = plan.world.materials;
  for (const auto& [name, content] : scripts) files.emplace(name, content);
  const auto [user, password] = zookeeperLogin(plan.world, spec);
  StringMap secretFiles{
      {"zookeeper.properties",
       user.empty() ? ""
                    : fmt::format("zkDigestUsername={}\nzkDigestPassword={}\n", javaText(user), javaText(password))}};
  if (spec.zookeeper.isManaged()) zookeeper::addFiles(plan.world, files, secretFiles);
  reconcile::keepFiles(plan, std::move(files));
  reconcile::keepSecretFiles(plan, materials.internalPassword.empty() || materials.missing ? StringMap() : secretFiles);
}

}  // namespace sw::solr
