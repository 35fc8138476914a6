#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "reconcile/manifests.hpp"
#include "reconcile/placement.hpp"
#include "reconcile/progress.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

using State = api::Member::State;

// The scheduler may need a second look, for one, at a claim that has only just been made.
constexpr Duration schedulingGrace = 3s;

State stateOf(const Plan& plan, const api::Member& member) {
  const World& world = plan.world;
  if (member.leaving) return State::Retiring;
  if (!member.admitted || !world.survey.members.contains(member.name)) return State::Pending;
  if (world.survey.healthy(member.name)) return State::InSync;
  const safety::Member& seen = world.survey.members.at(member.name);
  if (const auto* known = std::get_if<safety::Known>(&seen.sighting))
    return known->joined ? State::CatchingUp : State::Joining;
  return seen.presence == safety::Presence::Ready ? State::Unknown : State::Down;
}

void explainAbsence(Plan& plan, const api::Member& member) {
  const World& world = plan.world;
  const Pod* pod = world.livePod(member.name);
  if (pod == nullptr || !pod->trouble || pod->blank) {
    const bool surveyed = world.survey.members.contains(member.name);
    return plan.waitFor(surveyed ? world.survey.ailment(member.name).value_or(member.name + " is joining")
                                 : member.name + " is being created");
  }
  if (pod->trouble->kind == Trouble::Kind::Failing) {
    return plan.stallOn("MemberFailing", fmt::format("{}: {}. Correct or undo the edit, and it restarts by itself",
                                                     member.name, pod->trouble->message));
  }
  const Claim* claim = world.claim(member.name);
  const Node* home = claim == nullptr ? nullptr : world.node(claim->node);
  if (home != nullptr && (home->leaving || !home->ready) && pod->trouble->message.contains("affinity")) {
    plan.waitFirstFor(fmt::format("{} waits for node {}, which has its volume", member.name, home->name));
  } else if (world.now - pod->trouble->since < schedulingGrace || hasLostVolume(world, member)) {
    plan.waitFor(member.name + " is not scheduled yet");
  } else {
    plan.stallOn("Unschedulable", explainUnschedulable(world, member, *pod->trouble));
  }
}

void reportMembers(Plan& plan) {
  const World& world = plan.world;
  api::Status& status = plan.status;
  status.availableNodeIndexes.clear();
  status.deleteInProgressNodeIndexes.clear();
  std::ranges::sort(status.members, {}, [](const api::Member& member) { return std::tie(member.pool, member.index); });
  for (api::Member& member : status.members) {
    const Pod* pod = world.pod(member.name);
    member.node = pod == nullptr ? "" : pod->node;
    member.state = stateOf(plan, member);
    if (const auto report = world.findings->members.find(member.name); report != world.findings->members.end()) {
      member.role = report->second.role.value_or(member.role);
      const auto* known = std::get_if<safety::Known>(&report->second.sighting);
      member.unaccounted = known == nullptr && !std::get<safety::Unknown>(report->second.sighting).accountedFor;
      if (known != nullptr && versionParts(known->version) > versionParts(status.version))
        status.version = known->version;
    }
    if (member.pool == world.pools.front().name) {
      (member.leaving ? status.deleteInProgressNodeIndexes : status.availableNodeIndexes).push_back(member.index);
    }
    if (member.leaving) plan.waitFor("retiring " + member.name);
    if (member.state != State::InSync && !member.leaving) explainAbsence(plan, member);
  }
  status.inSync = fmt::format("{}/{}", std::ranges::count(status.members, State::InSync, &api::Member::state),
                              status.members.size());
}

void reportSurvey(Plan& plan) {
  api::Status& status = plan.status;
  const std::vector<safety::Shard> shards = condensed(plan.world.survey.shards);
  status.shards.resize(std::min(shards.size(), api::mostShardsShown));
  for (std::size_t i = 0; i < status.shards.size(); ++i) status.shards[i] = api::Shard::of(shards[i]);
  status.shardsOmitted = static_cast<int>(shards.size() - status.shards.size());
  status.quorums = plan.world.survey.quorums;
  status.quorums.resize(std::min(status.quorums.size(), api::mostShardsShown));
  for (safety::Quorum& quorum : status.quorums) std::ranges::sort(quorum.voters);
}

api::Condition condition(const World& world, std::string type, bool holds, std::string reason, std::string message) {
  const api::Condition* last = world.cluster.status.condition(type);
  std::string status = holds ? "True" : "False";
  const Time since = last != nullptr && last->status == status ? last->lastTransitionTime
                                                               : std::chrono::floor<std::chrono::seconds>(world.now);
  return {std::move(type), std::move(status), std::move(reason), std::move(message), world.cluster.generation, since};
}

// What is being done, and the member that holds it up if the words do not name it already.
std::string progress(const Plan& plan) {
  const std::string& doing = plan.waits.front();
  for (const api::Member& member : plan.status.members) {
    const auto ailment = member.admitted && !member.leaving ? plan.world.survey.ailment(member.name) : std::nullopt;
    if (ailment) return doing.contains(member.name + " ") ? doing : fmt::format("{}; {}", doing, *ailment);
  }
  return doing;
}

// No rule forbids this unless the user sets one, but a person should know.
std::string serving(const World& world) {
  for (const safety::Shard& shard : world.survey.shards) {
    const Node* node = shard.copies.size() < 2 ? nullptr : world.nodeOf(shard.copies.front().member);
    const auto isThere = [&](const safety::Copy& copy) { return world.nodeOf(copy.member) == node; };
    if (node != nullptr && std::ranges::all_of(shard.copies, isThere)) {
      return fmt::format("every shard serves, but all copies of shard {} are on node {}", shard.name, node->name);
    }
  }
  return "every shard serves";
}

api::Condition readiness(Plan& plan) {
  const World& world = plan.world;
  const api::Condition* last = world.cluster.status.condition("Ready");
  const bool wasReady =
      last != nullptr && last->status == "True" && last->observedGeneration == world.cluster.generation;
  if (world.findings->outage) plan.waitFor(*world.findings->outage);
  // Small upkeep does not end readiness, but readiness does not begin before it is done.
  if (!wasReady && !plan.actions.empty()) plan.waitFor(plan.actions.front().name);
  if (!wasReady && !plan.deferred.empty()) plan.waitFor(plan.deferred.front());
  if (!plan.stalls.empty()) return condition(world, "Ready", false, "Stalled", plan.stalls.front().message);
  if (plan.waits.empty()) return condition(world, "Ready", true, "Ready", "all members are in sync");
  return condition(world, "Ready", false, world.cluster.spec.paused ? "Paused" : "Progressing", progress(plan));
}

}  // namespace

void report(Plan& plan) {
  const World& world = plan.world;
  api::Status& status = plan.status;
  reportMembers(plan);
  reportSurvey(plan);
  status.observedGeneration = world.cluster.generation;
  status.founded = status.founded || world.findings->founded;
  status.size = world.findings->size;
  std::vector<std::string> terms;
  for (const auto& [key, value] : selectorOf(world.cluster, world.pools.front().name))
    terms.push_back(fmt::format("{}={}", key, value));
  status.selector = fmt::format("{}", fmt::join(terms, ","));

  const std::optional<std::string>& outage = world.findings->outage;
  const std::string& caveat = world.findings->caveat;
  const Stall stall = plan.stalls.empty() ? Stall{"NotStalled", ""} : plan.stalls.front();
  status.conditions = {condition(world, "Available", !outage, outage ? "Outage" : "Serving",
                                 outage ? *outage : serving(world) + (caveat.empty() ? "" : "; " + caveat)),
                       readiness(plan), condition(world, "Stalled", !plan.stalls.empty(), stall.reason, stall.message)};
  if (!plan.stalls.empty()) plan.notices.push_back({true, stall.reason, stall.message});
}

}  // namespace sw::reconcile
