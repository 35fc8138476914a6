#include <fmt/core.h>

#include <algorithm>

#include "engines/valkey/cluster/findings.hpp"

namespace sw::valkey {
namespace {

// A server that is forgotten while it runs joins again by itself, so an identity must be gone for good first.
bool isGoneForGood(const reconcile::Plan& plan, const Topology& topology, const Peer& peer) {
  if (peer.handshake || !peer.slots.empty() || topology.withId(peer.id) != nullptr) return false;
  const ClusterNode* namesake = topology.withHost(peer.hostname);
  // A handshake can blank a name, and the peer may then be any member that is silent.
  if (namesake == nullptr)
    return peer.failing && (!peer.hostname.empty() || std::ranges::all_of(topology.nodes, &ClusterNode::answers));
  const api::Member* member = plan.status.member(namesake->name());
  return namesake->answers() || member == nullptr || plan.forgettable.contains(member->name);
}

// Servers tell each other what they forget, so one may know no more of it by the time that it is told.
Task<Result<>> forget(Caller caller, std::string member, std::vector<Command> commands) {
  const Result<> done = co_await caller.tell(std::move(member), std::move(commands));
  co_return done || done.error().message.contains("Unknown node") ? Result<>() : done;
}

}  // namespace

void forgetMembers(reconcile::Plan& plan, const Caller& caller, const Topology& topology) {
  for (const ClusterNode& node : topology.nodes) {
    std::vector<Command> commands;
    for (const Peer& peer : node.peers) {
      if (peer.id != node.self().primaryId && isGoneForGood(plan, topology, peer))
        commands.push_back({"CLUSTER", "FORGET", peer.id});
    }
    if (commands.empty()) continue;
    plan.act({.name = fmt::format("having {} forget former members", node.name()),
              .work = [caller, name = node.name(), commands] { return forget(caller, name, commands); }});
  }
}

}  // namespace sw::valkey
