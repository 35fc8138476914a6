#include <fmt/core.h>

#include <algorithm>

#include "engines/valkey/cluster/findings.hpp"
#include "engines/valkey/cluster/slots.hpp"
#include "engines/valkey/tend.hpp"
#include "engines/valkey/users.hpp"
#include "reconcile/progress.hpp"

namespace sw::valkey {
namespace {

// By each primary's own account.
std::map<int, Slots> holdingsOf(const Topology& topology) {
  std::map<int, Slots> holdings;
  for (const auto& [index, shard] : topology.shards) {
    if (shard.head != nullptr) holdings[index] = shard.head->self().slots;
  }
  return holdings;
}

bool isFree(const reconcile::Plan& plan, const ClusterNode* head) {
  if (head == nullptr || !isActive(plan, *head)) return false;
  const safety::Entry* entry = plan.status.ledger.find(head->name());
  return entry == nullptr || entry->podUid != plan.world.pod(head->name())->uid;
}

// Slots are handed out only once every member that could hold them has said that it does not.
void found(reconcile::Plan& plan, const Caller& caller, const Topology& topology) {
  const reconcile::World& world = plan.world;
  for (const ClusterNode& node : topology.nodes) {
    if (node.answers() || (node.member.admitted ? world.isExpendable(node.member) : world.isStuck(node.name())))
      continue;
    if (reconcile::hasLostVolume(world, node.member)) {
      plan.stallOnLostData(node.name() + " has lost its volume, and no other member knows of its slots", node.name());
    }
    return;
  }
  const auto expendable = [&](const ClusterNode& node) { return world.isExpendable(node.member); };
  if (plan.status.founded && std::ranges::none_of(topology.nodes, expendable)) {
    const auto bereft = std::ranges::min_element(
        topology.nodes, {}, [&](const ClusterNode& node) { return topology.shardOf(node).owner.has_value(); });
    return plan.stallOnLostData(fmt::format("no member has the data of {} slots", countOf(topology.unowned)),
                                bereft->name());
  }
  std::map<int, Slots> holdings = holdingsOf(topology);
  for (auto& [index, slots] : holdings) {
    if (index < topology.wantedShards && !isFree(plan, topology.shards.at(index).head)) return;
  }
  if (std::ranges::count_if(holdings, [&](const auto& held) { return held.first < topology.wantedShards; }) <
      topology.wantedShards)
    return;
  holdings[nobody] = topology.unowned;
  for (const SlotMove& move : evenOut(std::move(holdings), topology.wantedShards)) {
    if (move.from != nobody) continue;
    const ClusterNode& head = *topology.shards.at(move.to).head;
    std::vector<Command> commands{withRanges({"CLUSTER", "ADDSLOTSRANGE"}, move.slots)};
    // Distinct epochs spare the founders a round of collisions.
    if (head.peers.size() == 1 && head.self().epoch == 0)
      commands.push_back({"CLUSTER", "SET-CONFIG-EPOCH", std::to_string(move.to + 1)});
    plan.act(caller.order("giving slots to " + head.name(), head.name(), std::move(commands)));
  }
}

// Why the shard cannot give or take slots now. Data moves only where it will have its copies.
std::optional<std::string> hindrance(const reconcile::Plan& plan, const ShardLayout& shard) {
  if (!isFree(plan, shard.head) || !isEnabled("replication", shard.head->users))
    return fmt::format("shard {} has no primary to spare", shard.index);
  if (shard.head->failedMigration)
    return fmt::format("the last move of shard {} failed: {}", shard.index, *shard.head->failedMigration);
  for (const ClusterNode* node : shard.members) {
    const bool excused = node != shard.head && (node->member.leaving || plan.world.isStuck(node->name()));
    if (const auto ailment = plan.world.survey.ailment(node->name()); ailment && !excused) return ailment;
  }
  return std::nullopt;
}

std::optional<std::string> hindrance(const reconcile::Plan& plan, const Topology& topology, const SlotMove& move) {
  const ShardLayout& from = topology.shards.at(move.from);
  const ShardLayout& to = topology.shards.at(move.to);
  for (const ShardLayout* shard : {&from, &to}) {
    if (auto why = hindrance(plan, *shard)) return why;
  }
  // A primary that did not know the new owner would have no address to send clients to.
  for (const Owner& owner : topology.owners()) {
    if (!owner.member->reaches(*to.head) || !to.head->reaches(*owner.member))
      return to.head->name() + " does not reach its peers yet";
  }
  return std::nullopt;
}

struct Migration {
  Command command{"CLUSTER", "MIGRATESLOTS"};
  std::vector<std::string> targets;
};

Task<Result<>> start(Caller caller, std::string source, Migration migration) {
  for (const std::string& target : migration.targets) {
    if (Result<> named = co_await caller.awaitName(target); !named) co_return named;
  }
  co_return co_await caller.tell(std::move(source), {std::move(migration.command)});
}

// Each round is planned afresh from who really owns what, so a failed move needs no bookkeeping.
void rebalance(reconcile::Plan& plan, const Caller& caller, const Topology& topology) {
  if (std::ranges::any_of(topology.nodes, &ClusterNode::migrating)) return plan.waitFor("moving slots");
  const std::map<int, Slots> holdings = holdingsOf(topology);
  int held = 0;
  for (const auto& [index, slots] : holdings) held += countOf(slots);
  if (held != slotCount || !topology.strayOwners.empty())
    return plan.waitFor("the primaries do not account for every slot");

  std::map<int, Migration> migrations;
  for (const SlotMove& move : evenOut(holdings, topology.wantedShards)) {
    const std::optional<std::string> why = hindrance(plan, topology, move);
    plan.waitFor(why ? "slots wait to be moved: " + *why : "moving slots");
    // All start together: one that lagged would otherwise wait for the whole of this round.
    if (why) return;
    const ClusterNode& target = *topology.shards.at(move.to).head;
    auto& [command, targets] = migrations[move.from];
    command.emplace_back("SLOTSRANGE");
    command = withRanges(std::move(command), move.slots);
    command.insert(command.end(), {"NODE", target.self().id});
    targets.push_back(target.name());
  }
  for (const auto& [from, migration] : migrations) {
    plan.order(fmt::format("moving slots off shard {}", from),
               [caller, source = topology.shards.at(from).head->name(), migration] {
                 return start(caller, source, migration);
               });
  }
}

}  // namespace

void spreadSlots(reconcile::Plan& plan, const Caller& caller, const Topology& topology) {
  if (topology.nodes.empty()) return;
  topology.unowned.empty() ? rebalance(plan, caller, topology) : found(plan, caller, topology);
}

}  // namespace sw::valkey
