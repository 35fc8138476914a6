#include "cli/outlook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reconcile/backstops.hpp"
#include "reconcile/survey.hpp"
#include "safety/forecast.hpp"

namespace sw::cli {
namespace {

using reconcile::World;
using State = api::Member::State;

// The operator's last survey, as far as the status tells of it.
class RecordedFindings : public reconcile::Findings {
 public:
  explicit RecordedFindings(const World& world) {
    const api::Status& status = world.cluster.status;
    for (const api::Shard& shard : status.shards) shards.push_back(shard.surveyed());
    quorums = status.quorums;
    for (const api::Member& member : status.members) {
      reconcile::MemberReport& report = members[member.name];
      const bool silent =
          member.state == State::Pending || member.state == State::Down || member.state == State::Unknown;
      report.sighting = safety::Known{.joined = member.state != State::Joining};
      if (silent || member.unaccounted)
        report.sighting = safety::Unknown{"does not answer", member.state == State::Unknown, !member.unaccounted};
      const reconcile::Pool& pool = world.pool(member.pool);
      if (pool.rostered && !pool.quorum) report.fenced = member.leaving;
    }
  }

  void tend(reconcile::Plan& /*plan*/) const override {}
};

void findWhatIsStale(const World& world, Outlook& outlook) {
  const api::Status& status = world.cluster.status;
  if (status.shardsOmitted > 0)
    outlook.stale.push_back(fmt::format("its status shows only {} of its groups of shards", status.shards.size()));
  for (const auto& [name, pod] : world.pods) {
    const api::Member* member = status.member(name);
    if (member == nullptr ? !pod.deleting : member->state == State::InSync && (!pod.ready || pod.node != member->node))
      outlook.stale.push_back(fmt::format("its status does not show {} as it is now", name));
  }
}

// How many new members could be scheduled, as far as the cluster's own exclusion decides that.
std::size_t roomForCopies(const World& world, const std::set<std::string>& drained) {
  const std::string& key = world.cluster.spec.placement.nodeHostnameKey;
  std::set<std::string> free;
  for (const auto& [name, node] : *world.nodes) {
    if (!node.ready || node.leaving || drained.contains(name)) continue;
    if (key.empty()) return world.pods.size();
    if (node.labels.contains(key)) free.insert(node.labels.at(key));
  }
  for (const auto& [name, pod] : world.pods) {
    const reconcile::Node* node = world.node(pod.node);
    if (node != nullptr && pod.seat.pool == world.budget.pool && node->labels.contains(key))
      free.erase(node->labels.at(key));
  }
  return free.size();
}

// A budget counts ready pods, and can be stricter than the gate where it cannot tell the shards apart.
void applyBackstops(const World& world, const std::set<std::string>& evicted, Outlook& outlook) {
  const auto isReady = [&](const std::string& name) {
    return world.livePod(name) != nullptr && world.pod(name)->ready;
  };
  for (const auto& [name, backstop] : backstopsOf(world, world.cluster.status)) {
    const auto ready = std::ranges::count_if(backstop.members, isReady);
    const auto going = std::ranges::count_if(
        backstop.members, [&](const std::string& one) { return isReady(one) && evicted.contains(one); });
    if (going > 0 && ready - going < backstop.minAvailable) {
      outlook.obstacles.push_back(fmt::format("PodDisruptionBudget {} needs {} ready pods, and {} would be left", name,
                                              backstop.minAvailable, ready - going));
    }
  }
}

}  // namespace

Outlook outlookFor(World& world, const std::set<std::string>& nodes) {
  world.pools = world.engine->pools(world.cluster, {});
  std::erase_if(world.cluster.status.members, [&](const api::Member& member) {
    return std::ranges::count(world.pools, member.pool, &reconcile::Pool::name) == 0;
  });
  world.cluster.status.moves.clear();  // The shards shown account for them already.
  world.budget = budgetOf(world);
  world.findings = std::make_unique<RecordedFindings>(world);
  world.survey = surveyOf(world);

  Outlook outlook;
  findWhatIsStale(world, outlook);
  for (const api::Member& member : world.cluster.status.members) {
    const reconcile::Pod* pod = world.livePod(member.name);
    if (pod != nullptr && nodes.contains(pod->node)) outlook.members.push_back(member.name);
  }
  if (world.cluster.spec.paused && !outlook.members.empty()) {
    outlook.obstacles.emplace_back("it is paused, and refuses evictions");
    return outlook;
  }
  std::size_t room = roomForCopies(world, nodes);
  std::set<std::string> evicted;
  for (const auto& [member, verdict] :
       forecast(world.survey, world.cluster.status.ledger, world.budget, outlook.members)) {
    if (const auto* handOver = std::get_if<safety::HandOver>(&verdict)) {
      for (const safety::Transfer& transfer : handOver->transfers)
        outlook.handOvers.push_back(fmt::format("shard {} from {} to {}", transfer.shard, member, transfer.to));
    } else if (const auto* allow = std::get_if<safety::Allow>(&verdict)) {
      evicted.insert(member);
      if (allow->downtime)
        outlook.downtime.push_back(fmt::format("{} goes down although {}", member, *allow->downtime));
    } else if (const auto* addCopy = std::get_if<safety::AddCopy>(&verdict)) {
      if (room == 0) outlook.obstacles.push_back(addCopy->why + ", and no node would be left for a copy");
      if (room > 0) outlook.copies.push_back(addCopy->why);
      room -= room > 0 ? 1 : 0;
    } else {
      outlook.obstacles.push_back(fmt::format("{} cannot go: {}", member, explain(verdict)));
    }
  }
  if (outlook.obstacles.empty()) applyBackstops(world, evicted, outlook);
  return outlook;
}

}  // namespace sw::cli
