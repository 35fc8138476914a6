#include <algorithm>

#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

struct Backstop {
  StringMap selector;
  int minAvailable = 0;
};

Backstop backstopFor(const World& world, const Pool& pool, std::optional<int> shard) {
  const int size = shard ? pool.copies : pool.size();
  int needed = world.budget.limit.minAvailable(size);
  // Which of these members share a shard is for the gate to know.
  if (!shard && world.budget.scope == safety::Budget::Scope::Shard) needed = std::min(needed, size - (size + 3) / 4);
  if (pool.quorum) needed = size / 2 + 1;
  // Autoscalers pass over a node whose budget allows nothing, so the strictest limits are left to the webhook.
  return {selectorOf(world.cluster, pool.name, shard), std::min(needed, size - 1)};
}

std::map<std::string, Backstop> wantedBackstops(const Plan& plan) {
  const World& world = plan.world;
  std::map<std::string, Backstop> wanted;
  if (!world.budget.bindsEvictions) return wanted;
  for (const api::Member& member : plan.status.members) {
    const auto shard = world.budget.scope == safety::Budget::Scope::Shard ? member.shard : std::nullopt;
    const std::string name =
        fmt::format("{}-{}{}", world.cluster.name, member.pool, shard ? fmt::format("-s{}", *shard) : "");
    if (!wanted.contains(name)) wanted[name] = backstopFor(world, world.pool(member.pool), shard);
  }
  return wanted;
}

}  // namespace

void keepBudgets(Plan& plan) {
  const std::map<std::string, Backstop> wanted = wantedBackstops(plan);
  bool obsolete = false;
  for (const auto& [ref, child] : plan.world.children) {
    if (ref.resource != kube::disruptionBudgets || wanted.contains(ref.name)) continue;
    plan.remove(kube::disruptionBudgets, child);
    obsolete = true;
  }
  // A pod under two budgets cannot be evicted at all, so the old ones go before the new ones come.
  if (obsolete) return plan.waitFor("replacing the disruption budgets");
  for (const auto& [name, backstop] : wanted) {
    plan.keep(kube::disruptionBudgets, name,
              {{"spec",
                {{"selector", {{"matchLabels", toObject(backstop.selector)}}},
                 {"minAvailable", backstop.minAvailable},
                 {"unhealthyPodEvictionPolicy", "AlwaysAllow"}}}});
  }
}

}  // namespace sw::reconcile
