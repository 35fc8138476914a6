#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/progress.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

void update(Plan& plan, const api::Member& member, const Claim& claim) {
  const World& world = plan.world;
  const auto patch = [&](std::string_view doing, Json body) {
    plan.request(fmt::format("{} claim {}", doing, claim.name), kube::Verb::MergeByKey, kube::claims, claim.name,
                 std::move(body));
  };
  if (auto lifetime = lifetimePatch(world.cluster, claim)) patch("setting the owner of", *std::move(lifetime));
  if (const api::NodeIndex next = plan.status.nextNodeIndexes[member.pool]; claim.seat.nextIndex < next) {
    const json::object mark{{annotation::nextIndex, std::to_string(std::to_underlying(next))}};
    patch("marking", json::object{{"metadata", {{"uid", claim.uid}, {"annotations", mark}}}});
  }
  const std::string& size = world.pool(member.pool).storage.size;
  if (claim.bytes < api::quantity(size) && !claim.volume.empty() && !hasWrongStorage(world, member)) {
    patch("expanding",
          {{"metadata", {{"uid", claim.uid}}}, {"spec", {{"resources", {{"requests", {{"storage", size}}}}}}}});
  }
}

}  // namespace

void keepVolumes(Plan& plan) {
  for (const api::Member& member : plan.status.members) {
    if (member.ephemeral || member.leaving) continue;
    const Claim* claim = plan.world.claim(member.name);
    if (claim != nullptr && !claim->deleting) update(plan, member, *claim);
    // A member that has lost its volume is replaced. Its name never stands for an empty one.
    if (claim != nullptr || member.admitted) continue;
    plan.request("creating claim " + member.name, kube::Verb::Create, kube::claims, member.name,
                 claimManifest(plan.world, plan.status, member));
  }
}

}  // namespace sw::reconcile
