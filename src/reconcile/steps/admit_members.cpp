#include "reconcile/steps.hpp"

namespace sw::reconcile {

void admitMembers(Plan& plan) {
  for (api::Member& member : plan.status.members) {
    if (!member.shard && !plan.world.survey.shardsOn(member.name).empty()) member.admitted = true;
    const Pod* pod = plan.world.livePod(member.name);
    const safety::Entry* entry = plan.status.ledger.find(member.name);
    // Its pod may have been let go just because it had never joined.
    if (pod == nullptr || member.leaving || (entry != nullptr && entry->podUid == pod->uid)) continue;
    if (std::holds_alternative<safety::Known>(plan.world.survey.members.at(member.name).sighting))
      member.admitted = true;
  }
}

}  // namespace sw::reconcile
