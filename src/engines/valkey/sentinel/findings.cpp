#include "engines/valkey/sentinel/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/valkey/pod.hpp"
#include "engines/valkey/tend.hpp"
#include "reconcile/names.hpp"

namespace sw::valkey {
namespace {

using safety::Sync;

// Together these end well before a handover's entry can lapse.
constexpr Duration steeringLimit = 3s;
constexpr Duration failoverLimit = 11s;

// After a power loss the old link stays until repl-timeout. A failover would pause writes to wait for that one.
int linksTo(const Server& primary, const std::string& host) {
  int links = 0;
  for (int i = 0; i < primary.facts.number("connected_slaves"); ++i) {
    const std::string_view link = primary.facts.text(fmt::format("slave{}", i));
    if (link.empty()) break;
    if (link.starts_with("ip=" + host + ",")) ++links;
  }
  return links;
}

// A sentinel passes over an heir that it cannot reach, and elects another.
bool wouldElect(const std::vector<Facts>& replicas, const std::string& heir) {
  const auto isFavoured = [](const Facts& replica) {
    return replica.number("slave-priority") == heirsPriority && isReached(replica);
  };
  return std::ranges::any_of(replicas, isFavoured) && std::ranges::all_of(replicas, [&](const Facts& replica) {
           return replica.text("ip") == heir || !isFavoured(replica);
         });
}

}  // namespace

SentinelFindings::SentinelFindings(const Caller& caller, std::vector<Server> servers, std::vector<Server> sentinels)
    : caller_(caller),
      settings_(SentinelSpec::of(caller.world().cluster.rawSpec).config),
      ensemble_(std::move(servers), std::move(sentinels)) {
  const Server* primary = ensemble_.primary;
  safety::Shard& shard = shards.emplace_back(
      safety::Shard{.name = "0", .wanted = caller.world().pools.front().copies, .fewest = settings_.fewestCopies()});
  if (ensemble_.failingOver) shard.unsettled = "is waiting for the sentinels to agree on its primary";
  for (const Server& server : ensemble_.servers) {
    shard.copies.push_back(describe(server));
    reconcile::MemberReport& report = members[server.name()] =
        reportOn(server, server.facts.number("replica-priority") > 0);
    if (server.answers() || primary != nullptr) report.role = &server == primary ? "primary" : "replica";
    report.needsRestart = settings_.leaveResidue(server.facts.text(stampSetting));
  }
  safety::Quorum& quorum = quorums.emplace_back("the sentinels", safety::Quorum::Kind::Arbiters);
  for (const Sentinel& sentinel : ensemble_.sentinels) {
    members[sentinel.name()] = reportOn(sentinel, hasJoined(sentinel));
    quorum.voters.push_back(sentinel.name());
  }
  founded = primary != nullptr;
  size = std::max(0, caller.world().sizeOf(serverPool) - 1);
  if (primary == nullptr || primary->isLoading()) outage = "no primary serves";
}

reconcile::MemberReport SentinelFindings::reportOn(const Server& member, bool joined) const {
  const auto anySentinel = [&](const auto& holds) { return std::ranges::any_of(ensemble_.sentinels, holds); };
  reconcile::MemberReport report;
  report.remembered =
      anySentinel([&](const Sentinel& sentinel) { return sentinel.names(member) || sentinel.entryFor(member); });
  if (member.answers()) {
    report.sighting = safety::Known{std::string(member.facts.text("valkey_version")), joined};
  } else {
    // There is one shard, and every server is listed as a copy of it.
    const bool heard = anySentinel([&](const Sentinel& sentinel) { return sentinel.reaches(member); });
    report.sighting = safety::Unknown{member.silence->message, heard, true};
  }
  return report;
}

// Of two sentinels that cannot reach each other, it is the one that started later that has not joined.
bool SentinelFindings::hasJoined(const Sentinel& sentinel) const {
  const auto seniority = [](const Sentinel& one) {
    return std::pair(one.facts.number("uptime_in_seconds"), one.name());
  };
  return ensemble_.isWatching(sentinel) && sentinel.readsOften &&
         std::ranges::all_of(ensemble_.sentinels, [&](const Sentinel& other) {
           const bool counts =
               ensemble_.isWatching(other) && !other.member.leaving && seniority(other) > seniority(sentinel);
           return !counts || (sentinel.reaches(other) && other.reaches(sentinel));
         });
}

safety::Copy SentinelFindings::describe(const Server& server) const {
  const Server* primary = ensemble_.primary;
  const bool leads = &server == (primary != nullptr ? primary : ensemble_.named);
  if (!server.answers()) return {server.name(), Sync::Down, leads, false, server.silence->message};
  std::optional<std::string> lag;
  if (primary == nullptr) {
    lag = "has no primary to follow";
  } else if (!leads) {
    lag = server.lagBehind(*primary);
  } else if (server.isLoading()) {
    lag = "is still loading";
  }
  // A replica counts only once the sentinels could elect it.
  const bool electable = std::ranges::all_of(ensemble_.sentinels, [&](const Sentinel& sentinel) {
    if (!ensemble_.isWatching(sentinel) || sentinel.member.leaving) return true;
    const Facts* entry = sentinel.entryFor(server);
    return sentinel.reaches(server) && (leads || (entry != nullptr && entry->number("slave-priority") > 0));
  });
  return {server.name(), lag ? Sync::CatchingUp : Sync::InSync, leads, electable, lag.value_or("")};
}

void SentinelFindings::tend(reconcile::Plan& plan) const {
  const api::Cluster& cluster = plan.world.cluster;
  std::vector<const Server*> active;
  for (const Server& server : ensemble_.servers) {
    checkTrust(plan, server);
    if (isActive(plan, server)) active.push_back(&server);
  }
  keepServers(plan, caller_, settings_, active);
  plan.keepService(sentinelsService(cluster), sentinelPool, "", plan.world.pool(sentinelPool).ports);
  if (ensemble_.primary == nullptr) restorePrimary(plan, caller_, ensemble_);
  if (ensemble_.primary != nullptr) joinReplicas(plan, caller_, ensemble_);
  briefSentinels(plan, caller_, ensemble_);
  for (const safety::Copy& copy : shards.front().copies) {
    if (copy.sync == Sync::InSync && !copy.electable)
      plan.waitFor("not every sentinel reaches " + copy.member + " yet");
  }
  if (ensemble_.failingOver) plan.waitFor("the sentinels do not all name the primary yet");
}

// Sentinel picks the replica itself, by priority. Only a coordinated failover pauses the old primary's writes.
Task<Result<>> SentinelFindings::handOver(safety::MemberName /*from*/, safety::Transfer transfer) const {
  const reconcile::World& world = caller_.world();
  const std::string& name = world.cluster.name;
  const auto arbiter = std::ranges::find_if(ensemble_.sentinels, [&](const Sentinel& sentinel) {
    return world.survey.healthy(sentinel.name()) && world.cluster.status.ledger.find(sentinel.name()) == nullptr;
  });
  if (arbiter == ensemble_.sentinels.end()) co_return fail("no sentinel is free to lead the failover");
  if (Result<> named = co_await caller_.awaitName(transfer.to); !named) co_return named;
  const std::string heir = reconcile::memberHost(world.cluster, transfer.to);
  if (ensemble_.primary != nullptr && linksTo(*ensemble_.primary, heir) > 1)
    co_return fail(fmt::format("the primary still has a link to {} from before it restarted", transfer.to));
  const auto favoursHeir = [&](const Reply& replicas) { return wouldElect(recordsOf(replicas), heir); };

  Result<> done =
      co_await caller_.tell(transfer.to, {{"CONFIG", "SET", "replica-priority", std::to_string(heirsPriority)}});
  if (done)
    done = co_await caller_.await(arbiter->name(), {"SENTINEL", "REPLICAS", name}, favoursHeir, steeringLimit,
                                  "the sentinel does not favour the heir");
  if (done) done = co_await caller_.tell(arbiter->name(), {{"SENTINEL", "FAILOVER", name, "COORDINATED"}});
  if (!done) co_return done;
  co_return co_await caller_.await(
      transfer.to, {"INFO", "replication"}, [](const Reply& info) { return info.text.contains("role:master"); },
      failoverLimit, "the failover did not end in time");
}

}  // namespace sw::valkey
