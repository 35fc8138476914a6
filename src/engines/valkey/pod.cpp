#include "engines/valkey/pod.hpp"

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "engines/valkey/settings.hpp"
#include "engines/valkey/users.hpp"
#include "reconcile/names.hpp"
#include "valkey_scripts.hpp"

namespace sw::valkey {
namespace {

constexpr int valkeyUser = 999;

std::string filesConfigMap(const api::Cluster& cluster) { return cluster.name + "-config"; }
std::string usersSecret(const api::Cluster& cluster) { return cluster.name + "-users"; }

bool reloadsCertificatesItself(const std::string& version) { return versionParts(version) >= versionParts("9.1"); }

// Only a restart removes the user of an earlier name.
void addUsername(json::object& inputs, const reconcile::Materials& materials) {
  const std::string name = materials.login ? materials.login->username : "";
  if (!name.empty() && name != "default") inputs["username"] = name;
}

json::array variables(const StringMap& values) {
  json::array list;
  for (const auto& [name, value] : values) list.push_back({{"name", name}, {"value", value}});
  return list;
}

StringMap serverVariables(const api::Member& member, const api::Spec& chosen, StringMap settings) {
  settings.try_emplace("appendonly", member.ephemeral ? "no" : "yes");
  const bool logs = settings.at("appendonly") == "yes";
  const bool savesOnStop = !logs && !member.ephemeral;
  if (!savesOnStop) settings["save"] = "";
  if (const auto limit = chosen.resources.limits.find("memory"); limit != chosen.resources.limits.end()) {
    // The rest is for buffers, and for the pages that a fork copies.
    settings["maxmemory"] = std::to_string(api::quantity(limit->second.text) / 4 * 3);
  }
  std::string lines = asConfigLines(settings);
  for (const api::ConfigFile& file : chosen.configFiles) {
    if (file.path.ends_with(".conf")) lines += fmt::format("include /etc/valkey/files/{}\n", file.path);
  }
  return {
      {"SETTINGS", lines}, {"APPENDONLY", settings.at("appendonly")}, {"SAVES_ON_STOP", savesOnStop ? "yes" : "no"}};
}

json::object source(const std::string& secret, const std::string& configMap, json::array items = {}) {
  json::object reference{{"name", secret.empty() ? configMap : secret}};
  if (!items.empty()) reference["items"] = std::move(items);
  return {{secret.empty() ? "configMap" : "secret", std::move(reference)}};
}

// By the name of the folder in /etc/valkey.
std::map<std::string, json::array> mountedSources(const api::Cluster& cluster, const api::Spec& chosen) {
  std::map<std::string, json::array> folders;
  folders["operator"] = {source("", filesConfigMap(cluster)), source(usersSecret(cluster), "")};
  if (chosen.tls) folders["tls"].push_back(source(chosen.tls->secretName, ""));
  for (const api::ConfigFile& file : chosen.configFiles) {
    const json::object item{{"key", file.sourceKey()}, {"path", file.path}};
    folders["files"].push_back(source(file.secretName, file.configMapName, json::array{item}));
  }
  return folders;
}

}  // namespace

reconcile::Endpoint clientEndpoint(const api::Cluster& cluster) {
  return {cluster.spec.tls ? "rediss" : "redis", "default", {serverPool, serverPort}};
}

std::string sentinelsService(const api::Cluster& cluster) { return cluster.name + "-sentinel"; }

reconcile::Pool poolOfServers(const api::Cluster& cluster, const reconcile::Materials& materials,
                              const Config& config) {
  json::object inputs = reconcile::commonInputs(cluster, materials);
  if (const StringMap settings = startSettings(config); !settings.empty()) inputs["settings"] = toObject(settings);
  addUsername(inputs, materials);
  return {.name = serverPool,
          .storage = cluster.spec.storage,
          .ports = {{serverPool, serverPort}},
          .inputs = std::move(inputs)};
}

reconcile::Pool poolOfSentinels(const api::Cluster& cluster, const reconcile::Materials& materials,
                                const Sentinels& sentinels) {
  json::object inputs = reconcile::pick(reconcile::commonInputs(cluster, materials),
                                        {"version", "image", "placement", "tls", "restartedAt"});
  for (const auto& [key, value] : reconcile::pick(at(cluster.rawSpec, "sentinel"), {"resources", "podTemplate"}))
    inputs[key] = value;
  addUsername(inputs, materials);
  if (materials.tls && !reloadsCertificatesItself(cluster.spec.version)) {
    inputs["certificateDigest"] = sha256Hex(materials.tls->caPem + materials.tls->certificatePem);
  }
  const std::string& ownClass = sentinels.storage.storageClassName;
  return {.name = sentinelPool,
          .copies = sentinels.replicas,
          .quorum = true,
          .storage = {sentinels.storage.size, ownClass.empty() ? cluster.spec.storage.storageClassName : ownClass},
          .ports = {{sentinelPool, sentinelPort}},
          .inputs = std::move(inputs)};
}

Json podRunning(std::string_view script, const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  const auto chosen = api::read<api::Spec>(inputs);
  const bool reloads = chosen.tls && reloadsCertificatesItself(chosen.version);
  StringMap values = member.pool == serverPool ? serverVariables(member, chosen, stringMap(inputs, "settings"))
                                               : StringMap{{"SETTINGS", reloads ? "tls-auto-reload-interval 5" : ""}};
  values.insert({{"MEMBER_HOST", reconcile::memberHost(cluster, member.name)},
                 {"PRIMARY_NAME", cluster.name},
                 {"SENTINELS_HOST", reconcile::serviceHost(cluster, sentinelsService(cluster))}});
  json::array env = variables(values);
  env.push_back({{"name", "POD_IP"}, {"valueFrom", {{"fieldRef", {{"fieldPath", "status.podIP"}}}}}});
  env.push_back(
      {{"name", "VALKEYCLI_AUTH"},
       {"valueFrom", {{"secretKeyRef", {{"name", reconcile::internalSecret(cluster)}, {"key", "password"}}}}}});

  json::array volumes;
  json::array mounts;
  mounts.push_back({{"name", "data"}, {"mountPath", "/data"}});
  for (auto& [folder, sources] : mountedSources(cluster, chosen)) {
    volumes.push_back({{"name", "valkey-" + folder}, {"projected", {{"sources", std::move(sources)}}}});
    mounts.push_back({{"name", "valkey-" + folder}, {"mountPath", "/etc/valkey/" + folder}, {"readOnly", true}});
  }
  // Whether a member may be counted on is for the survey to say, so the probe is the cheapest there is.
  const json::object container{
      {"name", member.pool},
      {"image", chosen.image.empty() ? "docker.io/valkey/valkey:" + chosen.version : chosen.image},
      {"command", json::array{"sh", fmt::format("/etc/valkey/operator/{}", script)}},
      {"env", std::move(env)},
      {"volumeMounts", std::move(mounts)},
      {"readinessProbe", {{"tcpSocket", {{"port", member.pool}}}, {"periodSeconds", 1}}}};
  return {{"containers", json::array{container}},
          {"volumes", std::move(volumes)},
          {"terminationGracePeriodSeconds", 300},  // Time to hand over, and to save a large data set.
          {"securityContext", {{"runAsUser", valkeyUser}, {"runAsGroup", valkeyUser}, {"fsGroup", valkeyUser}}}};
}

void keepMountedFiles(reconcile::Plan& plan, const std::optional<std::string>& liveFile) {
  const reconcile::World& world = plan.world;
  json::object files;
  for (const auto& [name, content] : scripts) files[name] = content;
  const reconcile::Child* present = world.child(kube::configMaps, filesConfigMap(world.cluster));
  const bool hasOne = present != nullptr && present->data.contains("live.conf");
  files["live.conf"] = liveFile.value_or(hasOne ? present->data.at("live.conf") : LiveSettings({}).file());
  plan.keep(kube::configMaps, filesConfigMap(world.cluster), {{"data", std::move(files)}});

  const std::optional<reconcile::Login>& login = world.materials.login;
  const auto objection = login ? objectionTo(*login) : std::nullopt;
  if (objection) plan.stallOn("InvalidConfig", *objection + ". Change it in the Secret");
  if (login && !objection) {
    plan.keep(kube::secrets, usersSecret(world.cluster), {{"data", {{"users.conf", toBase64(usersFile(*login))}}}});
  } else if (world.child(kube::secrets, usersSecret(world.cluster)) == nullptr) {
    plan.mountsMissing = true;
  }
}

}  // namespace sw::valkey
