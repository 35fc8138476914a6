#include <algorithm>

#include "engines/valkey/pod.hpp"
#include "engines/valkey/sentinel/findings.hpp"
#include "engines/valkey/tend.hpp"

namespace sw::valkey {
namespace {

std::string quorumOf(const reconcile::Plan& plan) {
  return std::to_string(plan.world.pool(sentinelPool).copies / 2 + 1);
}

std::vector<Command> watchOrders(const reconcile::Plan& plan, const Sentinel& sentinel, const Server& primary) {
  const std::string& name = plan.world.cluster.name;
  std::vector<Command> commands;
  if (sentinel.primary) commands.push_back({"SENTINEL", "REMOVE", name});
  commands.push_back({"SENTINEL", "MONITOR", name, primary.host, std::to_string(serverPort), quorumOf(plan)});
  commands.push_back({"SENTINEL", "SET", name, "auth-user", reconcile::operatorUser, "auth-pass",
                      plan.world.materials.internalPassword, "down-after-milliseconds", "5000", "failover-timeout",
                      "10000", "parallel-syncs", "16"});
  return commands;
}

bool listsFormerMember(const reconcile::Plan& plan, const Ensemble& ensemble, const Sentinel& sentinel) {
  const auto isFormer = [&](const Facts& entry) {
    const Server* server = ensemble.withHost(entry.text("ip"));
    // A server of the user's own that replicates from the primary is left alone.
    if (server == nullptr) return entry.text("flags").contains("s_down");
    const api::Member* member = plan.status.member(server->name());
    return member == nullptr || plan.forgettable.contains(member->name);
  };
  // A sentinel that came back without its disk is listed under both of its identities.
  const auto isDoubled = [&](const Facts& entry) { return entry.number("port") == 0; };
  return std::ranges::any_of(sentinel.replicas, isFormer) || std::ranges::any_of(sentinel.sentinels, isFormer) ||
         std::ranges::any_of(sentinel.sentinels, isDoubled);
}

bool knowsEveryone(const Ensemble& ensemble, const Sentinel& sentinel) {
  const auto known = [&](const Server& other) {
    return &other == &sentinel || !other.answers() || other.member.leaving || sentinel.reaches(other);
  };
  return std::ranges::all_of(ensemble.servers, known) && std::ranges::all_of(ensemble.sentinels, known);
}

// A sentinel can only forget everything, and learns it again from the primary. So they take turns, while it is well.
void forgetFormerMembers(reconcile::Plan& plan, const Caller& caller, const Ensemble& ensemble) {
  const auto stale = std::ranges::find_if(ensemble.sentinels, [&](const Sentinel& sentinel) {
    return sentinel.answers() && listsFormerMember(plan, ensemble, sentinel);
  });
  if (stale == ensemble.sentinels.end()) return;
  plan.waitFor(stale->name() + " still lists a former member");
  const bool calm = std::ranges::all_of(plan.status.ledger.entries,
                                        [](const safety::Entry& entry) { return entry.handOverTo.empty(); }) &&
                    std::ranges::all_of(ensemble.sentinels, [&](const Sentinel& sentinel) {
                      return !isActive(plan, sentinel) || knowsEveryone(ensemble, sentinel);
                    });
  if (calm)
    plan.act(caller.order("resetting " + stale->name(), stale->name(), {{"SENTINEL", "RESET", plan.world.cluster.name}},
                          1s));
}

}  // namespace

void briefSentinels(reconcile::Plan& plan, const Caller& caller, const Ensemble& ensemble) {
  const bool settled = ensemble.primary != nullptr && !ensemble.failingOver;
  for (const Sentinel& sentinel : ensemble.sentinels) {
    if (!isActive(plan, sentinel)) continue;
    keepUsers(plan, caller, sentinel);
    std::vector<Command> commands;
    if (!sentinel.readsOften) commands.push_back({"SENTINEL", "DEBUG", "info-period", std::to_string(infoPeriodMs)});
    if (settled && !ensemble.isWatching(sentinel)) {
      for (Command& command : watchOrders(plan, sentinel, *ensemble.primary)) commands.push_back(std::move(command));
    } else if (sentinel.primary && sentinel.primary->text("quorum") != quorumOf(plan)) {
      commands.push_back({"SENTINEL", "SET", plan.world.cluster.name, "quorum", quorumOf(plan)});
    }
    if (!commands.empty()) plan.act(caller.order("briefing " + sentinel.name(), sentinel.name(), std::move(commands)));
  }
  if (settled) forgetFormerMembers(plan, caller, ensemble);
}

}  // namespace sw::valkey
