#include <algorithm>

#include "reconcile/names.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {

bool adoptMembers(Plan& plan) {
  const World& world = plan.world;
  const auto adopt = [&](const Meta& object, const Seat& seat, bool ephemeral) {
    if (std::ranges::count(world.pools, seat.pool, &Pool::name) == 0) return;
    if (object.name != memberName(world.cluster, seat.pool, seat.index)) return;
    api::NodeIndex& next = plan.status.nextNodeIndexes[seat.pool];
    next = std::max({next, seat.nextIndex, api::NodeIndex{std::to_underlying(seat.index) + 1}});
    if (object.deleting || plan.status.member(object.name) != nullptr) return;
    // Nothing says that it never joined, so it may hold data.
    plan.status.members.push_back({.name = object.name,
                                   .pool = seat.pool,
                                   .index = seat.index,
                                   .shard = seat.shard,
                                   .ephemeral = ephemeral,
                                   .admitted = true});
    plan.notices.push_back({false, "Adopted", object.name + " is taken back as a member"});
  };
  for (const auto& [name, claim] : world.claims) adopt(claim, claim.seat, false);
  for (const auto& [name, pod] : world.pods) {
    Meta meta = pod;
    meta.deleting = world.livePod(name) == nullptr;
    adopt(meta, pod.seat, pod.ephemeral);
  }
  return plan.status.members.size() > world.cluster.status.members.size();
}

}  // namespace sw::reconcile
