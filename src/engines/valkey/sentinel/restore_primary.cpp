#include <fmt/core.h>

#include <algorithm>

#include "engines/valkey/sentinel/findings.hpp"
#include "engines/valkey/tend.hpp"
#include "reconcile/progress.hpp"

namespace sw::valkey {
namespace {

// Sentinels pass over a replica whose link has been down for long, so an election may never succeed.
constexpr Duration electionLimit = 30s;

// It does not answer, and may have data.
bool isMissed(const reconcile::World& world, const Server& server) {
  return server.member.admitted && (!server.answers() || server.isLoading()) &&
         !world.cluster.hasGivenUp(server.name()) && !reconcile::hasLostVolume(world, server.member);
}

bool hasKeys(const Server& server) { return server.answers() && server.facts.keys() > 0; }

void crown(reconcile::Plan& plan, const Caller& caller, const Server& server) {
  if (!isActive(plan, server)) return;
  plan.act(
      caller.order(fmt::format("making {} the primary", server.name()), server.name(), {{"REPLICAOF", "NO", "ONE"}}));
}

// No sentinel names a primary: the cluster is new, or the sentinels have lost or been told to drop what they knew.
void choose(reconcile::Plan& plan, const Caller& caller, const Ensemble& ensemble) {
  const reconcile::World& world = plan.world;
  const auto missed = [&](const Server& member) { return isMissed(world, member); };
  if (std::ranges::any_of(ensemble.servers, missed) || std::ranges::any_of(ensemble.sentinels, missed)) return;
  std::vector<const Server*> candidates;
  for (const Server& server : ensemble.servers) {
    if (server.answers() && !world.cluster.hasGivenUp(server.name())) candidates.push_back(&server);
  }
  const auto holders = std::ranges::count_if(candidates, [](const Server* server) { return hasKeys(*server); });
  const auto lost = std::ranges::find_if(ensemble.servers, [&](const Server& server) {
    return reconcile::hasLostVolume(world, server.member) && !server.answers() &&
           !world.cluster.hasGivenUp(server.name());
  });
  if (holders == 0 && lost != ensemble.servers.end()) {
    return plan.stallOnLostData(lost->name() + " has lost its volume, and no other server has data", lost->name());
  }
  const auto givenUp = [&](const Server& server) { return world.cluster.hasGivenUp(server.name()); };
  if (holders > 1 && std::ranges::none_of(ensemble.servers, givenUp)) {
    return plan.stallOn("PrimaryUnknown",
                        "several servers have data, and no sentinel remembers which was the primary. Send REPLICAOF NO "
                        "ONE to the one whose data is to count");
  }
  const auto best = std::ranges::max_element(candidates, {}, [](const Server* server) { return server->facts.keys(); });
  if (best != candidates.end()) crown(plan, caller, **best);
}

void dropNamed(reconcile::Plan& plan, const Caller& caller, const Ensemble& ensemble) {
  plan.notices.push_back({true, "DataGivenUp", fmt::format("the data of {} is given up", ensemble.named->name())});
  for (const Sentinel& sentinel : ensemble.sentinels) {
    if (!sentinel.primary) continue;
    plan.act(caller.order(fmt::format("having {} drop the lost primary", sentinel.name()), sentinel.name(),
                          {{"SENTINEL", "REMOVE", plan.world.cluster.name}}));
  }
}

}  // namespace

// No server takes writes. The sentinels elect a replica wherever one is fit, and the rest is decided here.
void restorePrimary(reconcile::Plan& plan, const Caller& caller, const Ensemble& ensemble) {
  const reconcile::World& world = plan.world;
  if (std::ranges::any_of(ensemble.servers,
                          [](const Server& server) { return server.answers() && server.isPrimary(); }))
    return;
  if (ensemble.named == nullptr) return choose(plan, caller, ensemble);
  const Server& named = *ensemble.named;
  const auto anyOther = [&](const auto& holds) {
    return std::ranges::any_of(ensemble.servers,
                               [&](const Server& server) { return &server != &named && holds(server); });
  };
  const bool hasHeir = anyOther(
      [](const Server& server) { return server.hasLiveData() && server.facts.number("replica-priority") > 0; });
  const bool othersMissed = anyOther([&](const Server& server) { return isMissed(world, server); });
  const bool electing = std::ranges::any_of(ensemble.sentinels, [](const Sentinel& sentinel) {
    return sentinel.flagsPrimary("s_down") || sentinel.flagsPrimary("failover_in_progress");
  });
  const bool back = named.answers() && !named.isLoading();
  const bool whole = back && hasKeys(named) && named.facts.number("aof_enabled") == 1;

  const bool electionFailed =
      Duration(std::chrono::seconds(named.facts.number("uptime_in_seconds"))) >= electionLimit ||
      std::ranges::any_of(ensemble.sentinels, [](const Sentinel& sentinel) {
        return sentinel.primary && Duration(sentinel.primary->number("s-down-time")) >= electionLimit;
      });
  const bool promoting = std::ranges::any_of(ensemble.sentinels, [](const Sentinel& sentinel) {
    return std::ranges::any_of(sentinel.replicas,
                               [](const Facts& replica) { return replica.text("flags").contains("promoted"); });
  });

  if (promoting || (hasHeir && (!whole || electing) && !electionFailed)) {
    return plan.waitFor("the sentinels are to elect a successor to " + named.name());
  }
  if (world.cluster.hasGivenUp(named.name())) return dropNamed(plan, caller, ensemble);
  if (whole || (back && !hasHeir && !othersMissed && (hasKeys(named) || !anyOther(hasKeys)))) {
    return crown(plan, caller, named);
  }

  const reconcile::Node* node = world.nodeOf(named.name());
  const bool lost = (back && !othersMissed) || reconcile::hasLostVolume(world, named.member);
  if (lost || hasHeir || (node != nullptr && !node->ready)) {
    plan.stallOnLostData(fmt::format("the sentinels have no copy in sync to elect in place of {}, which {}",
                                     named.name(), lost ? "has lost its data" : "is out of reach"),
                         named.name());
  }
}

}  // namespace sw::valkey
