#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {

void labelPods(Plan& plan) {
  const World& world = plan.world;
  const std::string mounts = mountsDigest(world);
  for (const api::Member& member : plan.status.members) {
    const Pod* pod = world.livePod(member.name);
    if (pod == nullptr) continue;
    json::object changes;
    json::object annotations;
    if (const auto& role = world.findings->members.at(member.name).role; role && *role != pod->role) {
      changes["labels"] = {{label::role, role->empty() ? Json() : Json(*role)}};
    }
    // Any change to a pod has the kubelet refresh its mounted files now, not within a minute or so.
    if (pod->mounts != mounts) annotations[annotation::mounts] = mounts;
    if (const auto next = plan.status.nextNodeIndexes[member.pool]; member.ephemeral && pod->seat.nextIndex < next) {
      annotations[annotation::nextIndex] = std::to_string(std::to_underlying(next));
    }
    if (!annotations.empty()) changes["annotations"] = std::move(annotations);
    if (pod->controllerUid.empty()) changes["ownerReferences"] = json::array{ownerReference(world.cluster)};
    if (changes.empty()) continue;
    changes["uid"] = pod->uid;
    plan.request("labelling Pod " + member.name, kube::Verb::MergeByKey, kube::pods, member.name,
                 json::object{{"metadata", std::move(changes)}});
  }
}

}  // namespace sw::reconcile
