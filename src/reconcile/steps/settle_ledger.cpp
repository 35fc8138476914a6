#include "reconcile/steps.hpp"

namespace sw::reconcile {

void settleLedger(Plan& plan) {
  const World& world = plan.world;
  for (const safety::Entry& entry : world.cluster.status.ledger.entries) {
    const api::Member* member = plan.status.member(entry.member);
    if (member == nullptr) {
      plan.status.ledger.remove(entry.member);
    } else if (!member->leaving && (world.confirmedPods.contains(entry.member) || !entry.granted)) {
      // A handover that was never followed by a grant lapses whatever has become of the pod.
      plan.status.ledger.settle(entry.member, entry.granted ? world.pod(entry.member)->uid : entry.podUid, world.survey,
                                world.now);
    }
  }
  plan.status.ledger.settleHandOvers(world.survey);
}

}  // namespace sw::reconcile
