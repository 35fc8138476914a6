#include <fmt/core.h>

#include <algorithm>

#include "reconcile/progress.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

// Should the status be lost, something that stays must show that this index has been used.
bool indexIsMirrored(const Plan& plan, const api::Member& member) {
  return std::ranges::any_of(plan.status.members, [&](const api::Member& other) {
    if (other.leaving || other.pool != member.pool) return false;
    const Claim* claim = plan.world.claim(other.name);
    const Pod* pod = plan.world.pod(other.name);
    return (claim != nullptr && claim->seat.nextIndex > member.index) ||
           (pod != nullptr && pod->seat.nextIndex > member.index);
  });
}

bool isNeededAfterAll(const World& world, const safety::Verdict& verdict) {
  const auto* refusal = std::get_if<safety::Refuse>(&verdict);
  if (refusal == nullptr) return std::holds_alternative<safety::AddCopy>(verdict);
  // Those that could vouch for it may be gone for good, and then only the member itself can tell what it holds.
  const auto isLost = [&](const api::Member& other) { return !other.leaving && hasLostVolume(world, other); };
  return refusal->rule == safety::Refuse::Rule::LastCopy ||
         (refusal->rule == safety::Refuse::Rule::Unproven && std::ranges::any_of(world.cluster.status.members, isLost));
}

void strikeOff(Plan& plan, const std::string& name) {
  plan.status.ledger.remove(name);
  std::erase_if(plan.status.members, [&](const api::Member& member) { return member.name == name; });
  for (api::Member& member : plan.status.members) {
    if (member.replaces == name) member.replaces.clear();
  }
  plan.notices.push_back({false, "Retired", name + " is retired"});
}

// The gate is asked again before each step that cannot be undone.
void retire(Plan& plan, const api::Member& member) {
  const World& world = plan.world;
  const Pod* pod = world.pod(member.name);
  const Claim* claim = world.claim(member.name);
  const bool hasVolume = claim != nullptr && !claim->deleting;
  const bool forgotten = !member.admitted || !world.findings->members.at(member.name).remembered;
  if (pod == nullptr && !hasVolume && forgotten) return strikeOff(plan, member.name);
  if (pod != nullptr && pod->deleting)
    return plan.waitFor(fmt::format("retiring {}: its pod is stopping", member.name));

  const safety::Verdict verdict = plan.disrupt({member.name, safety::Cause::Retire});
  if (isNeededAfterAll(world, verdict) && (pod != nullptr || (hasVolume && !forgotten))) {
    plan.status.member(member.name)->leaving = false;
    plan.notices.push_back({true, "RetirementUndone", fmt::format("{} is kept: {}", member.name, explain(verdict))});
  }
  const bool allowed = std::holds_alternative<safety::Allow>(verdict);
  if (pod == nullptr && (allowed || !hasVolume)) plan.forgettable.insert(member.name);
  if (pod != nullptr && !forgotten && awaitsEvacuation(world, member))
    return plan.waitFor("moving the data off " + member.name);
  if (!allowed) {
    return plan.waitFor(fmt::format("retiring {}: {}", member.name, explain(verdict)));
  }
  plan.waitFor(
      fmt::format("retiring {}{}", member.name, pod == nullptr && !forgotten ? ": its peers still list it" : ""));
  if (!indexIsMirrored(plan, member)) return;
  if (world.findings->members.at(member.name).votes) return void(plan.forgettable.insert(member.name));
  if (pod != nullptr) return plan.remove(kube::pods, *pod);
  if (forgotten) plan.remove(kube::claims, *claim);
}

}  // namespace

void retireMembers(Plan& plan) {
  for (const api::Member& member : plan.world.cluster.status.members) {
    if (member.leaving) retire(plan, member);
  }
}

}  // namespace sw::reconcile
