#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "engines/valkey/cluster/findings.hpp"
#include "engines/valkey/cluster/slots.hpp"
#include "engines/valkey/tend.hpp"
#include "reconcile/progress.hpp"

namespace sw::valkey {
namespace {

// A shard whose primary does not answer, or answers as a blank server.
class Orphan {
 public:
  Orphan(reconcile::Plan& plan, const Caller& caller, const Topology& topology, const ShardLayout& shard)
      : plan_(plan),
        world_(plan.world),
        caller_(caller),
        topology_(topology),
        shard_(shard),
        id_(shard.owner->id),
        primary_(*shard.owner->member) {}

  void recover() {
    const ClusterNode* heir = bestReplica();
    const bool current = heir != nullptr && heir->hasLiveData() && (dataIsGone() || keptUpToTheEnd(*heir));
    const bool givenUp =
        world_.cluster.hasGivenUp(primary_.name()) || (dataIsGone() && world_.isExpendable(primary_.member));
    if (current) return promote(*heir);
    if (givenUp && !awaitsAnotherCopy()) return heir != nullptr ? takeOver(*heir) : startEmpty();
    const std::string what =
        fmt::format("shard {} has no copy in sync besides {}, which {}", shard_.index, primary_.name(),
                    dataIsGone() ? "has lost its data" : primary_.silence->message);
    const reconcile::Node* node = world_.nodeOf(primary_.name());
    const bool hopeless = (dataIsGone() && !awaitsAnotherCopy()) || (node != nullptr && !node->ready);
    hopeless ? plan_.stallOnLostData(what, primary_.name()) : plan_.waitFor(what);
  }

 private:
  bool dataIsGone() const { return primary_.answers() || reconcile::hasLostVolume(world_, primary_.member); }

  bool awaitsAnotherCopy() const {
    return std::ranges::any_of(shard_.members, [&](const ClusterNode* node) {
      return node != &primary_ && node->member.admitted && (!node->answers() || node->isLoading()) &&
             !world_.isStuck(node->name()) && !reconcile::hasLostVolume(world_, node->member);
    });
  }

  const ClusterNode* bestReplica() const {
    const auto merit = [](const ClusterNode* node) {
      return std::tuple(node->hasLiveData(), node->offset, node->facts.keys());
    };
    const ClusterNode* best = nullptr;
    for (const ClusterNode* node : shard_.members) {
      if (!isActive(plan_, *node) || node->self().primaryId != id_ || node->peer(id_) == nullptr) continue;
      if (best == nullptr || merit(node) > merit(best)) best = node;
    }
    return best;
  }

  // Its link did not break long before the primary fell silent.
  bool keptUpToTheEnd(const ClusterNode& heir) const {
    return std::chrono::seconds(heir.facts.number("master_link_down_since_seconds")) <=
           heir.silenceOf(*heir.peer(id_)) + 30s;
  }

  // No process of the old primary's is there. One that starts later refuses writes for two seconds, in which it hears
  // of its successor; and if it has lost data, its start script holds it back.
  bool isStopped(const ClusterNode& heir) const {
    const reconcile::Pod* pod = world_.pod(primary_.name());
    const bool noProcess = pod == nullptr || pod->finished || (!pod->deleting && pod->ip.empty()) ||
                           primary_.answers() || primary_.silence->kind == Error::Kind::Refused;
    return noProcess && (!heir.isLinked() || heir.peer(id_)->failing);
  }

  // If it runs at all, it has been cut off from its peers, from us and from Kubernetes for long enough to fence itself.
  bool isFenced(const ClusterNode& heir) const {
    const Duration enough = Duration(heir.facts.number("cluster-node-timeout")) * 3 / 2 + 15s;
    const reconcile::Node* node = world_.nodeOf(primary_.name());
    return node != nullptr && !node->ready && heir.silenceOf(*heir.peer(id_)) >= enough &&
           std::ranges::all_of(topology_.nodes, [&](const ClusterNode& other) {
             return other.peer(id_) == nullptr || other.peer(id_)->failing;
           });
  }

  bool canElect() const {
    const std::vector<Owner> voters = topology_.owners();
    return std::ranges::count_if(voters, &Owner::leads) > std::ssize(voters) / 2;
  }

  void promote(const ClusterNode& heir) {
    plan_.waitFor(fmt::format("shard {} has lost its primary {}", shard_.index, primary_.name()));
    // A primary that comes back with its log has every write, which its replica may not. So it gets the node timeout.
    const bool worthWaitingFor = !dataIsGone() && !primary_.member.ephemeral && !heir.peer(id_)->failing;
    if (worthWaitingFor || !(isStopped(heir) || isFenced(heir) || world_.cluster.hasGivenUp(primary_.name()))) return;
    if (!canElect()) return takeOver(heir);
    plan_.act(caller_.order(fmt::format("calling an election for {}", heir.name()), heir.name(),
                            {{"CLUSTER", "FAILOVER", "FORCE"}}, 2s));
  }

  void takeOver(const ClusterNode& heir) {
    plan_.notices.push_back(
        {true, "TakingOver",
         fmt::format("{} takes over shard {} from {}", heir.name(), shard_.index, primary_.name())});
    plan_.act(caller_.order(fmt::format("having {} take over", heir.name()), heir.name(),
                            {{"CLUSTER", "FAILOVER", "TAKEOVER"}}, 2s));
  }

  // A blank member claims the lost slots, under a new epoch.
  void startEmpty() {
    plan_.waitFor(fmt::format("shard {} starts again, empty", shard_.index));
    const auto blank = std::ranges::find_if(shard_.members, [&](const ClusterNode* node) {
      const auto inTouch = [&](const Owner& owner) { return !owner.leads() || node->reaches(*owner.member); };
      return isActive(plan_, *node) && node->isPrimary() &&
             (node != &primary_ || !world_.cluster.hasGivenUp(primary_.name())) &&
             std::ranges::all_of(topology_.owners(), inTouch);
    });
    const auto witness = std::ranges::find_if(topology_.nodes, [&](const ClusterNode& node) {
      return node.peer(id_) != nullptr && !node.peer(id_)->slots.empty();
    });
    if (blank == shard_.members.end() || witness == topology_.nodes.end()) return;
    std::vector<Command> commands;
    if ((*blank)->peer(id_) != nullptr) commands.push_back({"CLUSTER", "FORGET", id_});
    commands.push_back(withRanges({"CLUSTER", "ADDSLOTSRANGE"}, witness->peer(id_)->slots));
    commands.push_back({"CLUSTER", "BUMPEPOCH"});
    plan_.notices.push_back(
        {true, "DataGivenUp", fmt::format("shard {} starts again, empty, on {}", shard_.index, (*blank)->name())});
    plan_.act(caller_.order(fmt::format("giving shard {} to {}", shard_.index, (*blank)->name()), (*blank)->name(),
                            std::move(commands), 2s));
  }

  reconcile::Plan& plan_;
  const reconcile::World& world_;
  const Caller& caller_;
  const Topology& topology_;
  const ShardLayout& shard_;
  const std::string& id_;
  const ClusterNode& primary_;
};

}  // namespace

void recoverShards(reconcile::Plan& plan, const Caller& caller, const Topology& topology) {
  for (const auto& [index, shard] : topology.shards) {
    if (shard.owner && !shard.owner->answers()) Orphan(plan, caller, topology, shard).recover();
  }
  for (const Owner& stray : topology.strayOwners) {
    if (stray.answers() && !stray.leads()) continue;  // Gossip has yet to catch up.
    plan.stallOn("StraySlots",
                 fmt::format("{} slots belong to the server {}, which is no shard's primary. Move them to one "
                             "that is, or fail that server over by hand",
                             stray.slots, stray.id));
  }
}

}  // namespace sw::valkey
