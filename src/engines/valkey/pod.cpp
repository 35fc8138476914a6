#include "engines/valkey/pod.hpp"

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "engines/valkey/settings.hpp"
#include "engines/valkey/users.hpp"
#include "reconcile/files.hpp"
#include "reconcile/names.hpp"
#include "reconcile/process.hpp"
#include "valkey_scripts.hpp"

namespace sw::valkey {
namespace {

constexpr int valkeyUser = 999;

bool reloadsCertificatesItself(const std::string& version) { return versionParts(version) >= versionParts("9.1"); }

// Only a restart removes the user of an earlier name.
void addUsername(json::object& inputs, const reconcile::Materials& materials) {
  const std::string name = materials.login ? materials.login->username : "";
  if (!name.empty() && name != "default") inputs["username"] = name;
}

StringMap serverVariables(const api::Member& member, const api::Spec& chosen, StringMap settings) {
  settings.try_emplace("appendonly", member.ephemeral ? "no" : "yes");
  const bool logs = settings.at("appendonly") == "yes";
  const bool savesOnStop = !logs && !member.ephemeral;
  if (!savesOnStop) settings["save"] = "";
  if (const auto limit = reconcile::memoryLimit(chosen)) {
    // The rest is for buffers, and for the pages that a fork copies.
    settings["maxmemory"] = std::to_string(*limit / 4 * 3);
  }
  std::string lines = asConfigLines(settings);
  for (const api::ConfigFile& file : chosen.configFiles) {
    if (file.path.ends_with(".conf")) lines += fmt::format("include /etc/valkey/files/{}\n", file.path);
  }
  return {
      {"SETTINGS", lines}, {"APPENDONLY", settings.at("appendonly")}, {"SAVES_ON_STOP", savesOnStop ? "yes" : "no"}};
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
                                const api::SidePool& sentinels) {
  json::object inputs = reconcile::pick(cluster.rawSpec, {"version", "image", "tls"});
  addUsername(inputs, materials);
  if (materials.tls && !reloadsCertificatesItself(cluster.spec.version)) {
    inputs["certificateDigest"] = sha256Hex(materials.tls->caPem + materials.tls->certificatePem);
  }
  reconcile::Pool pool = reconcile::sidePool(cluster, sentinelPool, "sentinel", sentinels, std::move(inputs));
  pool.ports = {{sentinelPool, sentinelPort}};
  return pool;
}

Json podRunning(std::string_view script, const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  const auto chosen = api::read<api::Spec>(inputs);
  const bool reloads = chosen.tls && reloadsCertificatesItself(chosen.version);
  StringMap values = member.pool == serverPool ? serverVariables(member, chosen, stringMap(inputs, "settings"))
                                               : StringMap{{"SETTINGS", reloads ? "tls-auto-reload-interval 5" : ""}};
  values.insert(
      {{"PRIMARY_NAME", cluster.name}, {"SENTINELS_HOST", reconcile::serviceHost(cluster, sentinelsService(cluster))}});
  return reconcile::podRunning({.image = "docker.io/valkey/valkey:" + chosen.version,
                                .user = valkeyUser,
                                .script = script,
                                .home = "/etc/valkey",
                                .dataPath = "/data",
                                .variables = std::move(values),
                                .passwordVariable = "VALKEYCLI_AUTH"},
                               cluster, member, chosen);
}

void keepMountedFiles(reconcile::Plan& plan, const std::optional<std::string>& liveFile) {
  const reconcile::World& world = plan.world;
  StringMap files(std::begin(scripts), std::end(scripts));
  const std::string present = reconcile::mountedFile(world, "live.conf").value_or(LiveSettings({}).file());
  files["live.conf"] = liveFile.value_or(present);
  reconcile::keepFiles(plan, std::move(files));

  const std::optional<reconcile::Login>& login = world.materials.login;
  const auto objection = login ? objectionTo(*login) : std::nullopt;
  if (objection) plan.stallOn("InvalidConfig", *objection + ". Change it in the Secret");
  reconcile::keepSecretFiles(plan, login && !objection ? StringMap{{"users.conf", usersFile(*login)}} : StringMap{});
}

}  // namespace sw::valkey
