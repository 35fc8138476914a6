#include "engines/clickhouse/files.hpp"

#include "base/crypto.hpp"
#include "clickhouse_scripts.hpp"
#include "engines/clickhouse/host.hpp"
#include "engines/clickhouse/pod.hpp"
#include "engines/clickhouse/xml.hpp"
#include "reconcile/files.hpp"
#include "reconcile/names.hpp"

namespace sw::clickhouse {
namespace {

using reconcile::World;

json::object remoteServers(const World& world, const Routes& routes) {
  json::array shards;
  for (const Route& route : routes) {
    json::array replicas;
    for (const std::string& member : route.members) {
      // Version 18.16 puts all of this into the name of a folder, so it is kept short.
      replicas.push_back({{"host", fmt::format("{}.{}", member, reconcile::membersService(world.cluster))},
                          {"port", nativePort},
                          {"user", peerUser},
                          {"password", peerPassword(world.materials.internalPassword)}});
    }
    shards.push_back(
        {{"weight", route.takesWrites ? 1 : 0}, {"internal_replication", true}, {"replica", std::move(replicas)}});
  }
  return routes.empty()
             ? json::object{}
             : json::object{{"default", json::object{{"@replace", "replace"}, {"shard", std::move(shards)}}}};
}

std::string clusterFile(const World& world, const Spec& spec, const Routes& routes) {
  const std::string& password = world.materials.internalPassword;
  const json::object node{
      {"host", reconcile::serviceHost(world.cluster, zookeeper::service(world.cluster, dialectOf(spec).pool))},
      {"port", zookeeper::clientPort}};
  // Each mention of the Service is another try, at another of its servers.
  return toXml({{"zookeeper",
                 {{"node", json::array{node, node, node}},
                  {"identity", fmt::format("{}:{}", reconcile::operatorUser, password)}}},
                {"interserver_http_credentials", {{"user", peerUser}, {"password", peerPassword(password)}}},
                {"macros", json::object{{"cluster", "default"}}},
                {"remote_servers", remoteServers(world, routes)}});
}

std::string usersFile(const std::string& name, const reconcile::Login& login, const std::string& internalPassword) {
  const auto user = [](const std::string& password, const char* profile) {
    return json::object{{"password_sha256_hex", sha256Hex(password)},
                        {"networks", json::object{{"ip", "::/0"}}},
                        {"profile", profile},
                        {"quota", "default"},
                        {"access_management", 1}};
  };
  return toXml({{"profiles",
                 {{"default", json::object{}},
                  {reconcile::operatorUser, {{"readonly", 0}, {"log_queries", 0}, {"max_execution_time", 0}}}}},
                {"quotas", json::object{{"default", json::object{}}}},
                {"users",
                 {{name, user(login.password(), "default")},
                  {peerUser, user(peerPassword(internalPassword), "default")},
                  {reconcile::operatorUser, user(internalPassword, reconcile::operatorUser)}}}});
}

}  // namespace

void keepMountedFiles(reconcile::Plan& plan, const Spec& spec, const Routes& routes,
                      const std::set<std::string>& fenced, StringMap files) {
  const World& world = plan.world;
  for (const auto& [name, content] : scripts) files.emplace(name, content);
  // A server takes its profile at the start for its own defaults, so lifting the fence must set the value back.
  const Json& usual = at(spec.config, "profiles", "default", "readonly");
  const json::object open{
      {"profiles", json::object{{"default", json::object{{"readonly", usual.is_null() ? 0 : usual}}}}}};
  const json::object readOnly{
      {"profiles", json::object{{"default", json::object{{"readonly", 2}}}, {"fenced", json::object{}}}}};
  for (const api::Member& member : plan.status.members) {
    if (member.pool == poolName) files[member.name + ".xml"] = toXml(fenced.contains(member.name) ? readOnly : open);
  }

  StringMap secretFiles;
  zookeeper::addFiles(world, files, secretFiles);
  reconcile::keepFiles(plan, std::move(files));
  const reconcile::Materials& materials = world.materials;
  if (!materials.login || materials.internalPassword.empty()) return reconcile::keepSecretFiles(plan, {});
  const std::string name = materials.login->usernameOr(defaultUsername);
  if (name == reconcile::operatorUser || name == peerUser || name.find_first_of("@.") != std::string::npos ||
      unfitName(json::object{{name, 0}})) {
    plan.stallOn(
        "InvalidConfig",
        "a username has letters, digits, _ and -, and is neither shardwarden nor sw_peer. Change it in the Secret");
    return reconcile::keepSecretFiles(plan, {});
  }
  secretFiles["users.xml"] = usersFile(name, *materials.login, materials.internalPassword);
  secretFiles["cluster.xml"] = clusterFile(world, spec, routes);
  reconcile::keepSecretFiles(plan, secretFiles);
}

}  // namespace sw::clickhouse
