#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/progress.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

// Until a canary has proven the spec, a member that goes down for another reason comes back as its peers run.
std::optional<Json> inputsFor(const Plan& plan, const api::Member& member) {
  const World& world = plan.world;
  const Pool& pool = world.pool(member.pool);
  const safety::Entry* entry = plan.status.ledger.find(member.name);
  const bool rolled = entry != nullptr && entry->cause == safety::Cause::Roll;
  const bool usable = !world.materials.missing && world.materials.login && pool.objection.empty();
  if (usable && (rolled || !member.admitted)) return pool.inputs;
  if (const auto fallback = fallbackInputs(world, pool)) {
    if (Result<Json> inputs = parseJson(*fallback)) return *std::move(inputs);
  }
  return usable ? std::optional(pool.inputs) : std::nullopt;
}

void create(Plan& plan, const api::Member& member) {
  const Claim* claim = plan.world.claim(member.name);
  if (plan.mountsMissing ||
      (member.ephemeral ? hasLostVolume(plan.world, member) : claim == nullptr || claim->deleting))
    return;
  const std::optional<Json> inputs = inputsFor(plan, member);
  if (!inputs) return;
  Json pod = podManifest(plan.world, plan.status, member, *inputs);
  // A role that is known already spares the pod a patch as it starts.
  const auto report = plan.world.findings->members.find(member.name);
  const std::string role = report == plan.world.findings->members.end() ? "" : report->second.role.value_or("");
  if (!role.empty()) pod.at("metadata").at("labels").as_object()[label::role] = role;
  plan.request("creating Pod " + member.name, kube::Verb::Create, kube::pods, member.name, std::move(pod));
}

// The kubelet would take another second to remove the object, and nothing of the pod runs any more.
void reap(Plan& plan, const Pod& pod) {
  plan.request("clearing away Pod " + pod.name, kube::Verb::Delete, kube::pods, pod.name,
               {{"gracePeriodSeconds", 0}, {"preconditions", {{"uid", pod.uid}}}});
}

}  // namespace

void keepPods(Plan& plan) {
  for (const api::Member& member : plan.status.members) {
    // Taking a member's vote away can need that very vote.
    const auto isNeeded = [&] {
      return plan.world.findings->outage && plan.world.findings->members.at(member.name).votes &&
             !plan.forgettable.contains(member.name);
    };
    if (member.leaving && !isNeeded()) continue;
    const Pod* pod = plan.world.pod(member.name);
    if (pod == nullptr) {
      create(plan, member);
    } else if (pod->deleting && pod->stopped) {
      reap(plan, *pod);
    } else if (pod->finished) {
      plan.remove(kube::pods, *pod);
    }
  }
}

}  // namespace sw::reconcile
