#include "sim/referee.hpp"

#include <algorithm>

#include "sim/connection.hpp"

namespace sw::sim {
namespace {

const json::array& membersOf(const Json& cluster) { return items(cluster, "status", "members"); }

const Json& recordOf(const Json& cluster, const Json& name) {
  const auto found = std::ranges::find_if(membersOf(cluster), [&](const Json& one) { return at(one, "name") == name; });
  return found == membersOf(cluster).end() ? at(cluster, "") : *found;
}

// Where the budget is disabled, the operator's own acts keep to the default.
int allowance(const Spec& spec) {
  const int limit = spec.mode == Spec::Mode::Disabled ? 1 : spec.maxUnavailable;
  return spec.allowDowntime ? std::max(limit, 1) : limit;
}

}  // namespace

Referee::Referee(Stage& stage, ApiServer& api, Database& database) : stage_(stage), api_(api), database_(database) {
  api_.observe([this](const Change& change) { follow(change); });
}

void Referee::follow(const Change& change) {
  const bool pod = change.resource == kube::pods;
  // What is made for a resource that has just been deleted is collected before anything can know of it.
  const bool stillborn =
      std::ranges::any_of(items(change.after, "metadata", "ownerReferences"), [&](const Json& owner) {
        return at(owner, "uid") != at(api_.find(modelClusters, clusterName), "metadata", "uid");
      });
  // Nor can anything know of an act that lands after its record has been wiped.
  const bool unrecorded = change.act != nullptr && change.act->informedAt <= amnesiaAt_;
  if (pod || change.resource == kube::claims) {
    if (change.before.is_null() && !stillborn && !unrecorded) usedNames_.insert(change.name);
    if (change.beginsDeletion() && unrecorded) forgetNamesWithoutTrace();
  }
  if (change.act != nullptr && change.beginsDeletion()) {
    if (pod) judgeStop(change.name, *change.act);
    if (change.resource == kube::claims) judgeDataRemoval(change.name, *change.act);
  }
  if (pod && !isReady(change.after)) readySince_.erase(change.name);
  if (pod && isReady(change.after)) readySince_.try_emplace(change.name, stage_.now());
  if (pod && change.before.is_null()) checkBudgetsOf(change.name, change.after);
  if (change.resource == kube::disruptionBudgets) {
    for (const auto& [name, revision] : api_.collection(kube::pods).objects) checkBudgetsOf(name, revision->object);
  }
  if (change.resource == modelClusters) checkIndexes(change);
}

void Referee::noteAmnesia() {
  amnesiaAt_ = stage_.now();
  database_.disturbAll();
  forgetNamesWithoutTrace();
}

// Nothing is left that a new member of such a name could be mistaken for.
void Referee::forgetNamesWithoutTrace() {
  const auto stays = [&](const std::string& name) {
    const auto lives = [](const Json& object) { return !object.is_null() && !isDeleting(object); };
    return lives(api_.find(kube::pods, name)) || lives(api_.find(kube::claims, name));
  };
  const bool catalogStays = std::ranges::any_of(usedNames_, stays);
  std::erase_if(usedNames_, [&](const std::string& name) {
    return !stays(name) && !(catalogStays && database_.members.contains(name));
  });
}

void Referee::judgeFounding() {
  if (database_.hasCatalog() || flag(api_.find(modelClusters, clusterName), "status", "founded")) {
    stage_.report({invariant::foundedOnce, "an empty member founds a second cluster"});
  }
}

// One handover at a time needs no slack, since it takes no voter down. Two that overlap do.
void Referee::judgeHandOver(int shard, const std::string& to, const Act& act) {
  if (act.informedAt <= amnesiaAt_) database_.disturbAll();
  if (database_.disturbedAt >= act.informedAt) return;
  if (!database_.isUp(to)) {
    stage_.report({invariant::shards, fmt::format("shard {} is handed to {}, which is stopping", shard, to)});
  }
  const auto size = std::ssize(database_.shards);
  if (database_.shape != Shape::Primaries || size < 3 || wasUnguarded(act.informedAt - safety::handOverWindow)) return;
  const auto moving = std::ranges::count_if(database_.shards, [](const auto& one) { return !one.second.heir.empty(); });
  const auto steady = std::ranges::count_if(
      database_.shards, [&](const auto& one) { return one.second.heir.empty() && database_.isUp(one.second.leader); });
  if (moving > 1 && 2 * steady <= size) {
    stage_.report({invariant::quorum, fmt::format("{} of {} leaders hand over at once", moving, size)});
  }
}

void Referee::judgeDataRemoval(const std::string& member, const Act& act) {
  for (auto& [id, shard] : database_.shards) {
    const Copy* copy = database_.copy(id, member);
    const std::int64_t lost = copy == nullptr ? 0 : copy->applied - database_.keptWithout(id, member).value_or(0);
    if (lost <= 0) continue;
    // A member that runs is fenced first, so a new shard is no excuse.
    const bool wasDown = database_.server(member)->startedAt >= act.informedAt - longestDelay ||
                         stage_.now() < database_.server(member)->unreachableUntil + longestSurvey;
    if (shard.disturbedAt >= act.informedAt || (shard.createdAt >= act.informedAt && !isRetiring(member) &&
                                                (wasDown || database_.shape == Shape::Primaries))) {
      shard.disturbedAt = database_.disturbedAt = stage_.now();
    } else {
      stage_.report({invariant::writes, fmt::format("{} destroys {}, which alone has the last {} writes of shard {}",
                                                    act.by, member, lost, id)});
    }
  }
}

void Referee::judgeRelease(int id, const std::string& member, const Act& act) {
  Shard& shard = database_.shards.at(id);
  if (!database_.serves(id, member)) return;
  if (shard.disturbedAt >= act.informedAt || wasUnguarded(act.informedAt)) return database_.disturb(member);
  Finding harm;
  for (Spec spec : specsSince(act.informedAt)) {
    spec.allowDowntime = false;
    harm = harmToShard(id, member, act, spec);
    if (!harm) break;
  }
  if (harm)
    stage_.report({harm->invariant, fmt::format("{} removes a copy from {}, and {}", act.by, member, harm->detail)});
}

void Referee::judgeStop(const std::string& member, const Act& act) {
  const Server* server = database_.server(member);
  if (server == nullptr) return;
  if (!server->durable) judgeDataRemoval(member, act);
  if (act.eviction && wasUnguarded(act.informedAt)) return database_.disturb(member);
  Finding harm;
  for (const Spec& spec : specsSince(act.informedAt)) {
    harm = harmOfStop(member, act, spec);
    if (!harm) break;
  }
  if (harm) stage_.report({harm->invariant, fmt::format("{} stops {}, and {}", act.by, member, harm->detail)});
  // A grant that the ledger has forgotten is, to everyone else, a fault.
  if (act.informedAt <= amnesiaAt_) database_.disturb(member);
}

Referee::Finding Referee::harmOfStop(const std::string& member, const Act& act, const Spec& spec) const {
  // It was down when it was judged, and what is down may go.
  if (!database_.isUp(member) || database_.server(member)->startedAt >= act.informedAt) return {};
  for (const auto& [id, shard] : database_.shards) {
    if (std::max(shard.disturbedAt, shard.createdAt) >= act.informedAt || !database_.serves(id, member)) continue;
    if (Finding harm = harmToShard(id, member, act, spec)) return harm;
  }
  if (database_.disturbedAt >= act.informedAt) return {};
  if (Finding harm = harmToQuorum(member)) return harm;
  return harmToPool(member, act, spec);
}

Referee::Finding Referee::harmToShard(int id, const std::string& member, const Act& act, const Spec& spec) const {
  const Shard& shard = database_.shards.at(id);
  const int wanted = spec.copies;
  const auto standsIn = [&](const std::string& other) {
    return other != member && database_.isUp(other) && database_.serves(id, other);
  };
  const auto others = std::ranges::count_if(shard.holders, standsIn);
  const Server* leader = database_.server(shard.leader);
  const bool dataStays = database_.server(member)->durable || (leader != nullptr && leader->durable);
  if (wanted == 1 && spec.allowDowntime && dataStays) return {};
  if (others == 0) return Violation{invariant::shards, fmt::format("shard {} has no other copy in sync", id)};
  if (shard.leader == member || shard.heir == member) {
    return Violation{invariant::handOver, fmt::format("it leads shard {}", id)};
  }
  if (spec.mode == Spec::Mode::Cluster) return {};
  if (others >= wanted - allowance(spec) || !database_.isUp(member) || !wasSeenAvailable(member, act)) return {};
  return Violation{invariant::budget, fmt::format("shard {} is left with {} of {} copies", id, others, wanted)};
}

Referee::Finding Referee::harmToPool(const std::string& member, const Act& act, const Spec& spec) const {
  if (spec.mode != Spec::Mode::Cluster || database_.server(member)->keeper || !wasSeenAvailable(member, act)) return {};
  const auto others = std::ranges::count_if(database_.servers, [&](const auto& other) {
    return other.first != member && !other.second.keeper && isAvailable(other.first);
  });
  if (others >= spec.dataMembers() - allowance(spec)) return {};
  return Violation{invariant::budget, fmt::format("{} of {} members are left", others, spec.dataMembers())};
}

// One or two voters have no majority to spare, and are let go one at a time.
Referee::Finding Referee::harmToQuorum(const std::string& member) const {
  const std::vector<std::string> voters = database_.voters();
  const auto others =
      std::ranges::count_if(voters, [&](const std::string& voter) { return voter != member && database_.isUp(voter); });
  if (voters.size() < 3 || std::ranges::count(voters, member) == 0 || 2 * others > std::ssize(voters)) return {};
  return Violation{invariant::quorum, fmt::format("{} of {} voters are left", others, voters.size())};
}

// A member that is taken back is recorded as admitted. One that is not has been given its index just now.
void Referee::checkIndexes(const Change& change) {
  for (const Json& member : membersOf(change.after)) {
    if (flag(member, "admitted") || !recordOf(change.before, at(member, "name")).is_null()) continue;
    if (const std::string name = text(member, "name"); usedNames_.contains(name)) {
      stage_.report({invariant::indexes, name + " is given to a new member"});
    }
  }
}

void Referee::checkBudgetsOf(const std::string& name, const Json& pod) {
  const auto covers = [&](const auto& budget) {
    return hasLabels(pod, fields(budget.second->object, "spec", "selector", "matchLabels"));
  };
  if (std::ranges::count_if(api_.collection(kube::disruptionBudgets).objects, covers) > 1) {
    stage_.report({invariant::oneBudget, name + " is under two"});
  }
}

// It holds no copy that lags. A copy that is new to it does not make it less available than it was.
bool Referee::isAvailable(const std::string& member) const {
  return database_.isUp(member) && std::ranges::all_of(database_.server(member)->copies, [&](const auto& held) {
           return database_.shape == Shape::Tablets || database_.serves(held.first, member);
         });
}

// A member that has only just recovered may still have looked unavailable, and then its going seemed to cost nothing.
bool Referee::wasSeenAvailable(const std::string& member, const Act& act) const {
  const auto ready = readySince_.find(member);
  if (ready == readySince_.end() || ready->second + longestDelay >= act.informedAt) return false;
  if (database_.shape == Shape::Primaries && database_.server(member)->copies.empty()) return false;
  return std::ranges::all_of(database_.shards, [&](const auto& entry) {
    const auto& [id, shard] = entry;
    return !shard.holders.contains(member) ||
           (database_.serves(id, member) && database_.copy(id, member)->inSyncFrom < act.informedAt);
  });
}

// The operator may have acted on any of them.
std::vector<Spec> Referee::specsSince(Duration moment) const {
  std::vector<Spec> held;
  for (const auto& [since, spec] : specs_) {
    if (since < moment) held.clear();
    held.push_back(spec);
  }
  return held;
}

// With the budget disabled, the user has asked that evictions answer for nothing but data.
bool Referee::wasUnguarded(Duration since) const {
  return std::ranges::count(specsSince(since), Spec::Mode::Disabled, &Spec::mode) > 0;
}

bool Referee::isRetiring(const std::string& member) const {
  return flag(recordOf(api_.find(modelClusters, clusterName), Json(member)), "leaving");
}

}  // namespace sw::sim
