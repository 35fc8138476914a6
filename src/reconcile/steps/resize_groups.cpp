#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "reconcile/placement.hpp"
#include "reconcile/progress.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

// An autoscaler gets this long to find room for a successor before its predecessor makes room.
constexpr Duration patience = 10s;

// An evacuation that has begun goes on, though it makes both the member and its successor look out of sync.
bool wasEvacuating(const World& world, const api::Member& member) {
  const api::Member* before = world.cluster.status.member(member.name);
  return before != nullptr && before->evacuating;
}

// The point of no return is a grant from the gate.
void askToRetire(Plan& plan, const api::Member& member) {
  plan.unwanted.insert(member.name);
  const auto report = plan.world.findings->members.find(member.name);
  plan.status.member(member.name)->evacuating =
      report != plan.world.findings->members.end() && report->second.fenced.has_value();
  if (awaitsEvacuation(plan.world, member)) return plan.waitFor("moving the data off " + member.name);
  const safety::Verdict verdict = plan.disrupt({member.name, safety::Cause::Retire});
  if (std::holds_alternative<safety::Allow>(verdict)) {
    plan.status.member(member.name)->leaving = true;
    plan.notices.push_back({false, "Retiring", member.name + " is being retired"});
    return;
  }
  const auto* refusal = std::get_if<safety::Refuse>(&verdict);
  const bool lastCopy = refusal != nullptr && refusal->rule == safety::Refuse::Rule::LastCopy;
  if (lastCopy && hasLostVolume(plan.world, member) && !plan.world.survey.healthy(member.name)) {
    return plan.waitFor(fmt::format("{} has lost its volume, and {}", member.name, explain(verdict)));
  }
  plan.waitFor(fmt::format("retiring {}: {}", member.name, explain(verdict)));
}

bool lacksRoom(const World& world, const api::Member& successor) {
  const Pod* pod = world.livePod(successor.name);
  return pod != nullptr && pod->trouble && pod->trouble->kind == Trouble::Kind::Unschedulable &&
         world.now - pod->trouble->since >= patience && !pod->trouble->message.contains("PersistentVolumeClaim");
}

// It goes once its successor is in sync, or sooner if it is of no use or is in the successor's way.
void retireSuperseded(Plan& plan, const api::Member& member) {
  const World& world = plan.world;
  const api::Member* successor = successorOf(plan.status, member);
  const Node* node = world.nodeOf(member.name);
  const bool useless = world.isStuck(member.name) || (hasLostVolume(world, member) && !world.runningPod(member.name));
  const bool inTheWay = successor != nullptr && lacksRoom(world, *successor) && node != nullptr && !node->leaving;
  // A member given up for lost stays on record until its successor has taken its place: it is the licence for that.
  const bool licence = world.cluster.hasGivenUp(member.name);
  if (licence)
    plan.notices.push_back({true, "DataGivenUp", fmt::format("what {} alone holds is given up", member.name)});
  if (successor == nullptr || world.survey.healthy(successor->name) || !member.admitted ||
      wasEvacuating(world, member) || ((useless || inTheWay) && !licence)) {
    askToRetire(plan, member);
  } else {
    plan.waitFor(fmt::format("replacing {} with {}", member.name, successor->name));
  }
}

// Takes the member that is missed least out of the group.
api::Member takeSpare(const Plan& plan, std::vector<api::Member>& group) {
  const World& world = plan.world;
  const auto dispensability = [&](const api::Member& member) {
    const safety::Entry* entry = plan.status.ledger.find(member.name);
    // One that is down for its roll is about to be the best of them.
    const bool ailing = !world.survey.healthy(member.name) &&
                        (entry == nullptr || entry->cause != safety::Cause::Roll || world.isStuck(member.name));
    const auto crowd = std::ranges::count_if(
        group, [&](const api::Member& other) { return zoneOf(world, other.name) == zoneOf(world, member.name); });
    return std::tuple(entry != nullptr && entry->cause == safety::Cause::Retire, wasEvacuating(world, member), ailing,
                      !isCurrent(world, member), crowd, !world.survey.leads(member.name), member.index);
  };
  const auto spare = std::ranges::max_element(group, {}, dispensability);
  api::Member taken = std::move(*spare);
  group.erase(spare);
  return taken;
}

void resize(Plan& plan, const Pool& pool, std::optional<int> shard) {
  std::vector<api::Member> staying;
  std::vector<api::Member> superseded;
  for (api::Member& member : groupOf(plan.status, pool.name, shard)) {
    (isSuperseded(plan.world, plan.status, member) ? superseded : staying).push_back(std::move(member));
  }
  auto lacking = pool.copies - std::ssize(staying);
  for (const api::Member& member : superseded) {
    if (successorOf(plan.status, member) == nullptr && lacking-- > 0) plan.addMember(pool, shard, member.name);
  }
  while (lacking-- > 0) plan.addMember(pool, shard);

  for (const api::Member& member : superseded) retireSuperseded(plan, member);
  while (std::ssize(staying) > pool.copies) askToRetire(plan, takeSpare(plan, staying));
}

// The engine moves the data off a shard that is not wanted. Until it has, the shard keeps all of its copies.
void dissolve(Plan& plan, const Pool& pool, int shard) {
  const std::vector<api::Member> group = groupOf(plan.status, pool.name, shard);
  const auto holdsData = [&](const api::Member& member) { return !plan.world.survey.shardsOn(member.name).empty(); };
  if (std::ranges::none_of(group, holdsData)) {
    for (const api::Member& member : group) askToRetire(plan, member);
    return;
  }
  plan.waitFor(fmt::format("moving the data off shard {}", shard));
  const auto needsRepair = [&](const api::Member& member) { return isSuperseded(plan.world, plan.status, member); };
  if (std::ranges::any_of(group, needsRepair)) resize(plan, pool, shard);
}

}  // namespace

void resizeGroups(Plan& plan) {
  const World& world = plan.world;
  for (api::Member& member : plan.status.members) member.evacuating = member.evacuating && member.leaving;
  for (const Pool& pool : world.pools) {
    if (!pool.shards) resize(plan, pool, std::nullopt);
    for (int shard = 0; shard < pool.shards.value_or(0); ++shard) resize(plan, pool, shard);
  }
  std::set<std::pair<std::string, int>> unwanted;
  for (const api::Member& member : world.cluster.status.members) {
    if (!member.leaving && !world.wantsShardOf(member)) unwanted.emplace(member.pool, *member.shard);
  }
  for (const auto& [pool, shard] : unwanted) dissolve(plan, world.pool(pool), shard);
}

}  // namespace sw::reconcile
