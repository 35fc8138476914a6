#include "engines/valkey/cluster/topology.hpp"

#include <algorithm>
#include <tuple>

#include "reconcile/progress.hpp"

namespace sw::valkey {
namespace {

constexpr std::int64_t secondsToRestAfterFailure = 5;

// How much a claim to slots counts. What others say of a server that speaks for itself counts least.
struct Claim {
  bool firstHand = false;
  const Peer* peer = nullptr;

  auto weight() const { return std::tuple(firstHand, peer->epoch, peer->myself, peer->id); }
};

}  // namespace

std::vector<Command> clusterQuestions() {
  return {{"CLUSTER", "NODES"}, {"CLUSTER", "INFO"}, {"CLUSTER", "GETSLOTMIGRATIONS"}};
}

ClusterNode::ClusterNode(Server server) : Server(std::move(server)) {
  if (!answers()) return;
  Result<std::vector<Peer>> view = parseNodes(more.at(0).text);
  if (!view) {
    silence = Error{isLoading() ? "is still loading" : "is not understood: " + view.error().message};
    return;
  }
  if (view->front().hostname != host) {
    silence = Error{"is not the server that answers at its address"};
    return;
  }
  peers = *std::move(view);
  serving = more.at(1).text.contains("cluster_state:ok");
  for (const Facts& job : recordsOf(more.at(2))) {
    const std::string_view state = job.text("state");
    const std::int64_t age = facts.number("server_time_usec") / 1'000'000 - job.number("last_update_time");
    migrating = migrating || (isPrimary() && state != "success" && state != "failed" && state != "cancelled");
    if (state == "failed" && age < secondsToRestAfterFailure) failedMigration = job.text("message");
  }
}

const Peer* ClusterNode::peer(const std::string& id) const {
  const auto found = std::ranges::find(peers, id, &Peer::id);
  return found == peers.end() ? nullptr : &*found;
}

bool ClusterNode::reaches(const ClusterNode& other) const {
  const Peer* seen = peer(other.self().id);
  return this == &other ||
         (seen != nullptr && seen->ip == other.ip && seen->connected && !seen->failing && silenceOf(*seen) < 1s);
}

Duration ClusterNode::silenceOf(const Peer& peer) const {
  return Duration(peer.pingSent == 0 ? 0 : facts.number("server_time_usec") / 1000 - peer.pingSent);
}

Topology::Topology(std::vector<Server> servers, const reconcile::World& world)
    : wantedShards(world.pools.front().shards.value_or(0)) {
  nodes.reserve(servers.size());
  for (Server& server : servers) nodes.emplace_back(std::move(server));
  for (int index = 0; index < wantedShards; ++index) shards[index];
  for (const ClusterNode& node : nodes) shards[node.member.shard.value_or(0)].members.push_back(&node);
  for (auto& [index, shard] : shards) shard.index = index;
  findOwners();
  chooseHeads(world);
}

const ClusterNode* Topology::withHost(const std::string& host) const {
  const auto found = std::ranges::find(nodes, host, &ClusterNode::host);
  return found == nodes.end() ? nullptr : &*found;
}

const ClusterNode* Topology::withId(const std::string& id) const {
  const auto found =
      std::ranges::find_if(nodes, [&](const ClusterNode& node) { return node.answers() && node.self().id == id; });
  return found == nodes.end() ? nullptr : &*found;
}

std::vector<Owner> Topology::owners() const {
  std::vector<Owner> all = strayOwners;
  for (const auto& [index, shard] : shards) {
    if (shard.owner) all.push_back(*shard.owner);
  }
  return all;
}

// As in Valkey itself, the highest epoch wins a slot. A slot is unowned only if no server knows of any owner.
void Topology::findOwners() {
  std::vector<Claim> claims;
  for (const ClusterNode& node : nodes) {
    for (const Peer& peer : node.peers) {
      if (!peer.slots.empty()) claims.push_back({peer.myself || withId(peer.id) == nullptr, &peer});
    }
  }
  std::ranges::sort(claims, {}, &Claim::weight);
  std::vector<const Peer*> winners(slotCount);
  for (const Claim& claim : claims) {
    for (const SlotRange& range : claim.peer->slots)
      std::fill_n(winners.begin() + range.first, range.size(), claim.peer);
  }

  std::map<std::string, Owner> found;
  for (auto run = winners.begin(); run != winners.end();) {
    const Peer* winner = *run;
    const auto end = std::find_if(run, winners.end(), [&](const Peer* other) { return other != winner; });
    const SlotRange range{static_cast<int>(run - winners.begin()), static_cast<int>(end - winners.begin()) - 1};
    run = end;
    if (winner == nullptr) {
      unowned.push_back(range);
      continue;
    }
    const ClusterNode* self = withId(winner->id);
    found.try_emplace(winner->id, winner->id, self != nullptr ? self : withHost(winner->hostname))
        .first->second.slots += range.size();
  }

  for (auto& [id, owner] : found) {
    std::optional<Owner> displaced = owner;
    if (owner.member != nullptr) {
      std::optional<Owner>& seat = shards.at(owner.member->member.shard.value_or(0)).owner;
      if (!seat || std::pair(owner.leads(), owner.slots) > std::pair(seat->leads(), seat->slots))
        std::swap(seat, displaced);
    }
    if (displaced) strayOwners.push_back(*displaced);
  }
}

// A new shard's head goes on the node with the fewest primaries, unless one already has followers.
void Topology::chooseHeads(const reconcile::World& world) {
  std::map<const reconcile::Node*, int> primariesOn;
  for (auto& [index, shard] : shards) {
    if (shard.owner && shard.owner->leads()) ++primariesOn[world.nodeOf((shard.head = shard.owner->member)->name())];
  }
  for (auto& [index, shard] : shards) {
    if (shard.owner) continue;
    const auto unfitness = [&](const ClusterNode* node) {
      const auto follows = [&](const ClusterNode* other) {
        return other->answers() && other->self().primaryId == node->self().id;
      };
      return std::tuple(reconcile::isSuperseded(world, world.cluster.status, node->member),
                        std::ranges::none_of(shard.members, follows), primariesOn[world.nodeOf(node->name())]);
    };
    for (const ClusterNode* node : shard.members) {
      if (!node->answers() || !node->isPrimary() || node->member.leaving || !node->self().slots.empty()) continue;
      if (shard.head == nullptr || unfitness(node) < unfitness(shard.head)) shard.head = node;
    }
    if (shard.head != nullptr) ++primariesOn[world.nodeOf(shard.head->name())];
  }
}

}  // namespace sw::valkey
