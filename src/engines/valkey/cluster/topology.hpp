#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engines/valkey/server.hpp"

// Who owns which slots and who follows whom, pieced together from every server's own account. Pure.
namespace sw::valkey {

std::vector<Command> clusterQuestions();

struct ClusterNode : Server {
  explicit ClusterNode(Server server);

  std::vector<Peer> peers;  // Itself first. Empty if it does not answer.
  bool serving = false;     // By its own view of the cluster.
  bool migrating = false;
  std::optional<std::string> failedMigration;  // Only for a few seconds.

  const Peer& self() const { return peers.front(); }
  const Peer* peer(const std::string& id) const;
  // Gossip may lag, so this holds only when its own link to the other works.
  bool reaches(const ClusterNode& other) const;
  // For how long its pings to a peer have gone unanswered.
  Duration silenceOf(const Peer& peer) const;
};

// An identity that owns slots.
struct Owner {
  std::string id;
  const ClusterNode* member = nullptr;  // The member of that name, which may by now have another identity.
  int slots = 0;

  bool answers() const { return member != nullptr && member->answers() && member->self().id == id; }
  bool leads() const { return answers() && member->isPrimary() && !member->self().slots.empty(); }
};

struct ShardLayout {
  int index = 0;
  std::vector<const ClusterNode*> members;
  std::optional<Owner> owner;
  // The primary that the others should follow: the owner if it leads, and without an owner the one to get slots.
  const ClusterNode* head = nullptr;
};

class Topology {
 public:
  Topology(std::vector<Server> servers, const reconcile::World& world);
  Topology(Topology&&) = delete;

  const ClusterNode* withHost(const std::string& host) const;
  const ClusterNode* withId(const std::string& id) const;
  const ShardLayout& shardOf(const ClusterNode& node) const { return shards.at(node.member.shard.value_or(0)); }
  std::vector<Owner> owners() const;

  std::vector<ClusterNode> nodes;
  std::map<int, ShardLayout> shards;  // Those that are wanted, and those that have members.
  std::vector<Owner> strayOwners;     // Besides the one that each shard has.
  Slots unowned;
  int wantedShards = 0;

 private:
  void findOwners();
  void chooseHeads(const reconcile::World& world);
};

}  // namespace sw::valkey
