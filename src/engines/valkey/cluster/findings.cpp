#include "engines/valkey/cluster/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/valkey/tend.hpp"
#include "engines/valkey/users.hpp"

namespace sw::valkey {
namespace {

using safety::Sync;

// Valkey gives up on a manual failover after five seconds, and tells only its log.
constexpr Duration handOverLimit = 6s;
// A handover that has waited this long for its turn still ends before its entry in the ledger can lapse.
constexpr Duration turnLimit = 3s;

// What scripts/cluster.sh sets when a primary finds itself cut off.
constexpr std::int64_t fence = 1000;

bool hasItsPlace(const ClusterNode& node, const ShardLayout& shard) {
  if (!isEnabled("replication", node.users)) return false;
  if (&node == shard.head) return shard.owner || node.peers.size() > 1;
  return shard.head != nullptr ? node.self().primaryId == shard.head->self().id : !node.isPrimary();
}

std::string nameOf(const Owner& owner) { return owner.member != nullptr ? owner.member->name() : owner.id; }

}  // namespace

ClusterFindings::ClusterFindings(const Caller& caller, std::vector<Server> servers)
    : caller_(caller),
      settings_(ClusterSpec::of(caller.world().cluster.rawSpec).config),
      topology_(std::move(servers), caller.world()) {
  for (const ClusterNode& node : topology_.nodes) members[node.name()] = reportOn(node);
  for (const auto& [index, shard] : topology_.shards) {
    if (mayHoldData(shard)) shards.push_back(describe(shard));
    if (!shard.owner) continue;
    ++size;
    if (!outage && (shard.head == nullptr || !shard.head->serving))
      outage = fmt::format("shard {} has no primary that serves", index);
  }
  for (const Owner& stray : topology_.strayOwners) {
    shards.push_back(
        {.name = "of " + stray.id,
         .copies = {{nameOf(stray), stray.leads() ? Sync::InSync : Sync::Down, true, false, "has slots out of reach"}},
         .replicable = false,
         .unsettled = "is not one that the operator made"});
    if (!stray.leads()) outage = fmt::format("{} slots belong to {}, which does not serve", stray.slots, nameOf(stray));
  }
  safety::Quorum& primaries = quorums.emplace_back("the primaries", safety::Quorum::Kind::Leaders);
  for (const Owner& owner : topology_.owners()) primaries.voters.push_back(nameOf(owner));
  founded = topology_.unowned.empty();
  if (!founded) outage = fmt::format("{} slots have no known owner", countOf(topology_.unowned));
}

reconcile::MemberReport ClusterFindings::reportOn(const ClusterNode& node) const {
  const ShardLayout& shard = topology_.shardOf(node);
  reconcile::MemberReport report;
  bool anyoneAnswers = false;
  bool listed = false;
  bool heard = false;
  for (const ClusterNode& other : topology_.nodes) {
    anyoneAnswers = anyoneAnswers || other.answers();
    for (const Peer& peer : other.peers) {
      listed = listed || peer.hostname == node.host;
      heard = heard || (peer.hostname == node.host && peer.connected && !peer.failing);
    }
  }
  report.remembered = listed || !anyoneAnswers;
  if (!node.answers()) {
    report.sighting = safety::Unknown{node.silence->message, heard, topology_.unowned.empty()};
    if (node.member.admitted && shard.owner && shard.owner->member != &node) report.role = "replica";
    return report;
  }
  const bool spent = shard.index >= topology_.wantedShards && !shard.owner;
  report.sighting = safety::Known{std::string(node.facts.text("valkey_version")), spent || hasItsPlace(node, shard)};
  report.role = !node.isPrimary() ? "replica" : shard.owner && &node == shard.head ? "primary" : "";
  report.needsRestart = settings_.leaveResidue(node.facts.text(stampSetting));
  return report;
}

// A shard that waits for slots counts once every shard has a primary, since they may then arrive at any moment.
bool ClusterFindings::mayHoldData(const ShardLayout& shard) const {
  const auto inDoubt = [&](const ClusterNode* node) {
    return node->migrating || (!node->answers() && node->member.admitted && !topology_.unowned.empty());
  };
  const auto canTrade = [&](const auto& entry) {
    return entry.second.head != nullptr || (entry.first >= topology_.wantedShards && !entry.second.owner);
  };
  return shard.owner || std::ranges::any_of(shard.members, inDoubt) ||
         (shard.index < topology_.wantedShards && topology_.unowned.empty() &&
          std::ranges::all_of(topology_.shards, canTrade));
}

safety::Shard ClusterFindings::describe(const ShardLayout& shard) const {
  safety::Shard described{.name = std::to_string(shard.index),
                          .wanted = caller_.world().pools.front().copies,
                          .fewest = settings_.fewestCopies()};
  for (const ClusterNode* node : shard.members) described.copies.push_back(describe(*node));
  if (!shard.owner && topology_.unowned.empty()) described.unsettled = "is waiting for its slots";
  if (std::ranges::any_of(shard.members, &ClusterNode::migrating)) described.unsettled = "is moving slots";
  return described;
}

safety::Copy ClusterFindings::describe(const ClusterNode& node) const {
  const ShardLayout& shard = topology_.shardOf(node);
  const bool leads = &node == shard.head || (shard.owner && shard.owner->member == &node);
  if (!node.answers()) return {node.name(), Sync::Down, leads, false, node.silence->message};
  std::optional<std::string> lag;
  if (shard.head == nullptr) {
    lag = "has no primary to follow";
  } else if (&node != shard.head) {
    lag = node.lagBehind(*shard.head);
  } else if (node.isLoading()) {
    lag = "is still loading";
  } else if (!node.serving) {
    lag = "does not serve yet";
  }
  return {node.name(), lag ? Sync::CatchingUp : Sync::InSync, leads, !lag && !leads && isElectable(node),
          lag.value_or("")};
}

// Replicas that restarted together keep each other's old addresses. Promoted, they would be voters that cannot reach
// each other, and the next election would hang with writes paused.
bool ClusterFindings::isElectable(const ClusterNode& replica) const {
  return replica.serving && std::ranges::all_of(topology_.nodes, [&](const ClusterNode& other) {
           if (!other.answers() || other.member.leaving || !hasItsPlace(other, topology_.shardOf(other))) return true;
           return replica.reaches(other) && other.reaches(replica) &&
                  other.peer(replica.self().id)->primaryId == replica.self().primaryId;
         });
}

void ClusterFindings::tend(reconcile::Plan& plan) const {
  std::vector<const Server*> active;
  for (const ClusterNode& node : topology_.nodes) {
    checkTrust(plan, node);
    if (!isActive(plan, node)) continue;
    active.push_back(&node);
    const bool deposed = node.isPrimary() && &node != topology_.shardOf(node).head;
    if (node.facts.number("min-replicas-to-write") == fence && !deposed) {
      plan.act(
          caller_.order("lifting the fence on " + node.name(), node.name(),
                        {{"CONFIG", "SET", "min-replicas-to-write", settings_.value("min-replicas-to-write", "0")}}));
    }
  }
  keepServers(plan, caller_, settings_, active);
  recoverShards(plan, caller_, topology_);
  spreadSlots(plan, caller_, topology_);
  joinMembers(plan, caller_, topology_);
  forgetMembers(plan, caller_, topology_);
  // Ready must mean that each primary could be drained at once.
  for (const safety::Shard& shard : shards) {
    for (const safety::Copy& copy : shard.copies) {
      if (copy.sync == Sync::InSync && !copy.leader && !copy.electable)
        plan.waitFor(copy.member + " could not be elected yet");
    }
  }
}

// Elections that overlap can draw the same epoch and split the vote, which pauses their shards until they time out.
Task<Result<>> ClusterFindings::handOver(safety::MemberName from, safety::Transfer transfer) const {
  if (Result<> named = co_await caller_.awaitName(transfer.to); !named) co_return named;
  const Duration deadline = caller_.clock().monotonic() + turnLimit;
  while (electing_) {
    const Duration left = deadline - caller_.clock().monotonic();
    if (left <= 0ms || !co_await electionEnded_.wait(left)) co_return fail("other shards are still electing");
  }
  electing_ = true;
  const Result<> elected = co_await elect(std::move(from), std::move(transfer.to));
  electing_ = false;
  electionEnded_.notify();
  co_return elected;
}

// Valkey pauses the primary's writes until the replica has them all, and only then holds the election.
Task<Result<>> ClusterFindings::elect(safety::MemberName primary, safety::MemberName heir) const {
  if (Result<> started = co_await caller_.tell(std::move(heir), {{"CLUSTER", "FAILOVER"}}); !started) co_return started;
  co_return co_await caller_.await(
      std::move(primary), {"INFO", "replication"}, [](const Reply& info) { return info.text.contains("role:slave"); },
      handOverLimit, "the election did not end in time, and the roles are as they were");
}

}  // namespace sw::valkey
