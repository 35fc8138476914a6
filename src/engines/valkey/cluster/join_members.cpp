#include <fmt/core.h>

#include <algorithm>

#include "engines/valkey/cluster/findings.hpp"
#include "engines/valkey/pod.hpp"
#include "engines/valkey/tend.hpp"
#include "engines/valkey/users.hpp"

namespace sw::valkey {
namespace {

bool knowsAddress(const ClusterNode& node, const ClusterNode& other) {
  const Peer* peer = node.peer(other.self().id);
  return peer != nullptr && peer->ip == other.ip;
}

bool isMeeting(const ClusterNode& node, const ClusterNode& other) {
  return std::ranges::any_of(node.peers, [&](const Peer& peer) { return peer.handshake && peer.ip == other.ip; });
}

// A handshake can blank a peer's host name, and clients are then sent to "?" until the next ping, seconds later.
Task<Result<>> pingNow(Caller caller, std::string member, std::vector<std::string> hosts) {
  const auto knowsAll = [&](const Reply& nodes) {
    return std::ranges::all_of(hosts, [&](const std::string& host) { return nodes.text.contains(host); });
  };
  Result<> known = co_await caller.tell(member, {{"CONFIG", "SET", "cluster-ping-interval", "1"}});
  if (known) known = co_await caller.await(member, {"CLUSTER", "NODES"}, knowsAll, 500ms, "no peer has answered");
  const Result<> restored = co_await caller.tell(member, {{"CONFIG", "SET", "cluster-ping-interval", "0"}});
  co_return known ? restored : known;
}

// Gossip would take half a minute to mend changed addresses, so each pair is introduced. A MEET with another cluster's
// server would merge the two: these addresses have all just answered to this cluster's password, under the right name.
void introduce(reconcile::Plan& plan, const Caller& caller, const ClusterNode& node,
               const std::vector<const ClusterNode*>& active) {
  std::vector<Command> meetings;
  std::vector<std::string> nameless;
  for (const ClusterNode* other : active) {
    if (node.reaches(*other) && node.peer(other->self().id)->hostname != other->host) nameless.push_back(other->host);
    if (node.reaches(*other)) continue;
    plan.waitFor(fmt::format("{} does not reach {} yet", node.name(), other->name()));
    const bool othersTurn = other < &node && !knowsAddress(*other, node);
    if (knowsAddress(node, *other) || isMeeting(node, *other) || isMeeting(*other, node) || othersTurn) continue;
    meetings.push_back({"CLUSTER", "MEET", other->ip, std::to_string(serverPort)});
  }
  if (!nameless.empty()) {
    plan.order(fmt::format("telling {} the names of its peers", node.name()),
               [caller, name = node.name(), nameless] { return pingNow(caller, name, nameless); });
  }
  if (!meetings.empty())
    plan.act(caller.order(fmt::format("introducing {} to its peers", node.name()), node.name(), std::move(meetings)));
}

// Valkey refuses this on a primary that has slots or keys, so it cannot wipe one.
void follow(reconcile::Plan& plan, const Caller& caller, const ClusterNode& node, const ClusterNode& head) {
  const Peer* known = node.peer(head.self().id);
  if (node.self().primaryId == head.self().id || !node.self().slots.empty() || known == nullptr ||
      !known->primaryId.empty())
    return;
  if (node.isPrimary() && node.facts.keys() > 0) {
    return plan.stallOn("StrayData",
                        fmt::format("{0} has keys but no slots, and would lose them by joining. Annotate this "
                                    "resource with shardwarden.io/replace={0} to give them up",
                                    node.name()));
  }
  plan.act(caller.order(fmt::format("making {} a replica of {}", node.name(), head.name()), node.name(),
                        {{"CLUSTER", "REPLICATE", head.self().id}}));
}

}  // namespace

void joinMembers(reconcile::Plan& plan, const Caller& caller, const Topology& topology) {
  std::vector<const ClusterNode*> active;
  for (const ClusterNode& node : topology.nodes) {
    if (isActive(plan, node)) active.push_back(&node);
  }
  for (const ClusterNode* node : active) {
    const ShardLayout& shard = topology.shardOf(*node);
    // While a shard's replicas look for a lost primary, a blank server at its address must not feed them.
    const bool mayFeed = shard.head != nullptr || !node->isPrimary();
    if (mayFeed && !isEnabled("replication", node->users)) {
      plan.act(caller.order("opening replication on " + node->name(), node->name(),
                            {{"ACL", "SETUSER", "replication", "on"}}));
    }
    if (countOf(topology.unowned) == slotCount) continue;
    introduce(plan, caller, *node, active);
    const bool spent = shard.index >= topology.wantedShards && !shard.owner;
    if (shard.head != nullptr && shard.head != node && !spent && isActive(plan, *shard.head))
      follow(plan, caller, *node, *shard.head);
  }
}

}  // namespace sw::valkey
