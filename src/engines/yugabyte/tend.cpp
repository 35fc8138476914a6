#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "engines/yugabyte/findings.hpp"
#include "engines/yugabyte/login.hpp"
#include "engines/yugabyte/pod.hpp"
#include "reconcile/files.hpp"
#include "reconcile/names.hpp"
#include "reconcile/progress.hpp"
#include "yugabyte_scripts.hpp"

// Each step compares what the survey read with what is wanted, so every command is confirmed by reading back.
namespace sw::yugabyte {
namespace {

using reconcile::Plan;

constexpr auto loginFile = "login";          // The digest of the logins that the servers have.
constexpr auto finalizedFile = "finalized";  // Outlives the status.

// A line for each node that has or had a member. Keeping the old ones spares a restart the wait for its line.
std::string zonesOf(const reconcile::World& world) {
  const std::string key = world.cluster.spec.placement.zoneKey();
  const std::string before = reconcile::mountedFile(world, "zones").value_or("");
  std::set<std::string> names;
  for (const std::string_view line : split(before, "\n")) names.emplace(line.substr(0, line.find(' ')));
  for (const auto& [name, pod] : world.pods) names.insert(pod.node);
  std::string lines;
  for (const std::string& name : names) {
    const reconcile::Node* node = world.node(name);
    if (node == nullptr) continue;
    std::string zone = node->labels.contains(key) ? node->labels.at(key) : "";
    std::ranges::replace(zone, '.', '_');  // yb-admin reads cloud.region.zone.
    lines += fmt::format("{} {}\n", name, zone.empty() ? "default" : zone);
  }
  return lines;
}

}  // namespace

void UniverseFindings::tend(Plan& plan) const {
  const api::Cluster& cluster = world_.cluster;
  plan.keepService(cluster.name, tserverPool, "replica", {{tserverPool, ysqlPort}, {"ycql", ycqlPort}});
  const std::optional<reconcile::Login>& login = world_.materials.login;
  reconcile::keepSecretFiles(plan, login ? loginFiles(*login, world_.materials.internalPassword) : StringMap());

  StringMap files(std::begin(scripts), std::end(scripts));
  files["zones"] = zonesOf(world_);
  for (const char* record : {openedFile, loginFile, finalizedFile}) {
    if (const auto content = reconcile::mountedFile(world_, record)) files[record] = *content;
  }
  noteLosses(plan);
  if (universe_ && isFactorLowered()) {
    plan.stallOn("InvalidConfig", fmt::format("the data on the volumes has a replication factor of {}, which cannot be "
                                              "lowered. Set replicationFactor to that",
                                              universe_->placement.factor));
  } else if (universe_) {
    Commands commands;
    moveLeaders(plan, commands);
    if (!commands.empty()) plan.waitFor("moving leadership");
    changeMasters(plan, commands);
    const bool placed = changePlacement(plan, commands);
    changeBlacklist(plan, commands);
    if (setLogins(plan, commands, files) && placed) files[openedFile] = "";
    finalize(plan, commands, files);

    std::vector<std::string> masters;
    for (const Replica& master : universe_->catalog.replicas)
      masters.push_back(fmt::format("{}:{}", reconcile::memberHost(cluster, master.server), masterRpcPort));
    files["master.peers"] = fmt::format("{}", fmt::join(masters, ","));
    const reconcile::Pod* leader =
        world_.pod(std::ranges::find_if(universe_->catalog.replicas, &Replica::leads)->server);
    if (leader != nullptr) keepJob(plan, commands, files["master.peers"], *leader);
  }
  reconcile::keepFiles(plan, std::move(files));
}

// A tserver is barred from leading from when its pod is asked for until that pod is gone and the next is in sync.
void UniverseFindings::moveLeaders(const Plan& plan, Commands& commands) const {
  std::set<std::string> barred;
  for (const safety::Entry& entry : plan.status.ledger.entries) {
    const Replica* master = masterOn(entry.member);
    const std::string address = tserverAddress(entry.member);
    if (master == nullptr && (!entry.handOverTo.empty() || universe_->leaderBlacklist.contains(address)))
      barred.insert(address);
    const Replica* heir = entry.handOverTo.empty() ? nullptr : masterOn(entry.handOverTo.front());
    if (master != nullptr && master->leads && heir != nullptr)
      commands.push_back("master_leader_stepdown " + heir->uuid);
  }
  Commands changes;
  for (const std::string& address : universe_->leaderBlacklist) {
    if (!barred.contains(address) && address == tserverAddress(serverAt(address)))
      changes.push_back("change_leader_blacklist REMOVE " + address);
  }
  for (const std::string& address : barred) {
    if (!universe_->leaderBlacklist.contains(address)) changes.push_back("change_leader_blacklist ADD " + address);
  }
  // After a step-down, the next command would have to wait for the election.
  commands.insert(commands.begin(), changes.begin(), changes.end());
}

// One at a time, as Raft demands, and a dead one goes before its successor comes.
void UniverseFindings::changeMasters(Plan& plan, Commands& commands) const {
  const auto change = [&](const std::string& verb, const std::string& member, const std::string& uuid) {
    commands.push_back(fmt::format("change_master_config {} {} {}{}", verb,
                                   reconcile::memberHost(world_.cluster, member), masterRpcPort,
                                   uuid.empty() ? "" : " " + uuid));
  };
  bool whole = true;
  for (const Replica& master : universe_->catalog.replicas) {
    if (plan.mayForget(master.server)) {
      plan.waitFor("removing " + master.server + " from the masters");
      return change("REMOVE_SERVER", master.server, master.uuid);
    }
    whole = whole && master.votes && (world_.survey.healthy(master.server) || !plan.unwanted.contains(master.server));
  }
  for (const api::Member& member : plan.status.members) {
    if (whole && member.pool == masterPool && member.admitted && !plan.isToGo(member) && !masterOn(member.name) &&
        servers_.at(member.name) && plan.status.ledger.find(member.name) == nullptr) {
      return change("ADD_SERVER", member.name, "");
    }
  }
}

// It waits for the servers, since the masters would accept a factor that nothing can meet. True if it is as wanted.
bool UniverseFindings::changePlacement(Plan& plan, Commands& commands) const {
  std::map<std::string, int> zones;
  int tservers = 0;
  bool allThere = std::ranges::count_if(universe_->catalog.replicas, &Replica::votes) >= spec_.replicationFactor;
  for (const api::Member& member : plan.status.members) {
    if (member.pool != tserverPool || plan.isToGo(member)) continue;
    const auto listed = universe_->tservers.find(member.name);
    if (listed == universe_->tservers.end()) {
      allThere = allThere && world_.isStuck(member.name);
    } else {
      ++zones[listed->second.zone];
      ++tservers;
    }
  }
  const Placement wanted = Placement::over(zones, spec_.replicationFactor);
  const auto lacking = std::ranges::find_if(universe_->tablets, &Tablet::underReplicated);
  if (wanted == universe_->placement) {
    if (lacking != universe_->tablets.end())
      plan.waitFor(fmt::format("tablet {} is getting its replicas", lacking->id));
    return lacking == universe_->tablets.end();
  }
  plan.waitFor(fmt::format("placing {} copies over the zones", spec_.replicationFactor));
  if (!allThere || tservers < spec_.replicationFactor) return false;
  std::vector<std::string> blocks;
  blocks.reserve(wanted.least.size());
  for (const auto& [zone, least] : wanted.least) blocks.push_back(fmt::format("kubernetes.default.{}:{}", zone, least));
  commands.push_back(fmt::format("modify_placement_info {} {}", fmt::join(blocks, ","), wanted.factor));
  return false;
}

void UniverseFindings::changeBlacklist(const Plan& plan, Commands& commands) const {
  for (const api::Member& member : plan.status.members) {
    const std::string address = tserverAddress(member.name);
    if (member.pool == tserverPool && plan.isToGo(member) && !universe_->blacklist.contains(address))
      commands.push_back("change_blacklist ADD " + address);
  }
  for (const std::string& address : universe_->blacklist) {
    const std::string name = serverAt(address);
    const api::Member* member = plan.status.member(name);
    const auto listed = universe_->tservers.find(name);
    // While a retired server still reads as alive, the balancer would give it tablets.
    const bool lifted =
        member != nullptr ? !plan.isToGo(*member) : listed == universe_->tservers.end() || !listed->second.alive;
    if (lifted && address == tserverAddress(name)) commands.push_back("change_blacklist REMOVE " + address);
  }
}

// True if they are as wanted.
bool UniverseFindings::setLogins(Plan& plan, Commands& commands, StringMap& files) const {
  const std::optional<reconcile::Login>& login = world_.materials.login;
  if (!login || login->passwords.empty()) return login.has_value();
  if (login->username == reconcile::operatorUser) {
    plan.stallOn("InvalidConfig",
                 fmt::format("the username {} is the operator's own. Choose another", reconcile::operatorUser));
    return false;
  }
  const std::string wanted = loginFiles(*login, world_.materials.internalPassword).at("login.wanted");
  // A Job that has not succeeded may have done half of its work.
  if (const auto digest = job_ ? job_->argumentOf("login") : std::nullopt)
    files[loginFile] = job_->object->succeeded ? *digest : "";
  if (files[loginFile] == wanted) return true;
  plan.waitFor("setting the passwords");
  const auto host = std::ranges::find_if(plan.status.members, [&](const api::Member& member) {
    return member.pool == tserverPool && world_.survey.healthy(member.name) && !plan.status.ledger.find(member.name);
  });
  if (host != plan.status.members.end())
    commands.push_back(fmt::format("login {} {}", reconcile::memberHost(world_.cluster, host->name), wanted));
  return false;
}

// From when `finalizeVersion` is set until this is done, the API server takes no change to either version.
void UniverseFindings::finalize(Plan& plan, Commands& commands, StringMap& files) const {
  std::vector<std::string> versions;
  for (const auto& [name, server] : servers_) {
    if (server) versions.push_back(server->version);
  }
  api::Status& status = plan.status;
  std::string& finalized = status.finalizedVersion;
  if (finalized.empty()) finalized = files[finalizedFile];
  if (finalized.empty()) finalized = std::ranges::min(versions, {}, versionParts);
  if (job_ && job_->object->succeeded) finalized = job_->argumentOf("finalize").value_or(finalized);
  files[finalizedFile] = finalized;

  const std::string& version = world_.cluster.spec.version;
  const bool uniform = std::ranges::count(versions, version) == std::ssize(status.members);
  if (uniform) status.version = version;  // After a rollback, another upgrade may start.
  if (spec_.finalizeVersion != version || finalized == version) return;
  plan.waitFor("finalising the upgrade to " + version);
  if (uniform && commands.empty() && status.ledger.entries.empty()) commands.push_back("finalize " + version);
}

void UniverseFindings::noteLosses(Plan& plan) const {
  if (!universe_) return plan.stallIfQuorumIsLost("masters", world_.admittedTo(masterPool));
  std::set<std::string> lost;
  for (const api::Member& member : world_.cluster.status.members) {
    if (hasLostVolume(world_, member)) lost.insert(member.name);
  }
  for (const safety::Quorum& quorum : quorums) {
    if (std::ranges::any_of(quorum.voters, [&](const std::string& voter) { return lost.contains(voter); }))
      plan.stallIfQuorumIsLost("replicas of a tablet", quorum.voters);
  }
}

}  // namespace sw::yugabyte
