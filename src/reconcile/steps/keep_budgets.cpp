#include "reconcile/backstops.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {

void keepBudgets(Plan& plan) {
  const std::map<std::string, Backstop> wanted = backstopsOf(plan.world, plan.status);
  bool obsolete = false;
  for (const auto& [ref, child] : plan.world.children) {
    if (ref.resource != kube::disruptionBudgets || wanted.contains(ref.name)) continue;
    plan.remove(kube::disruptionBudgets, child);
    obsolete = true;
  }
  // A pod under two budgets cannot be evicted at all, so the old ones go before the new ones come.
  if (obsolete) return plan.waitFor("replacing the disruption budgets");
  for (const auto& [name, backstop] : wanted) {
    if (!plan.world.budgetsConfirmed && plan.world.child(kube::disruptionBudgets, name) == nullptr) continue;
    plan.keep(kube::disruptionBudgets, name,
              {{"spec",
                {{"selector", {{"matchLabels", toObject(backstop.selector)}}},
                 {"minAvailable", backstop.minAvailable},
                 {"unhealthyPodEvictionPolicy", "AlwaysAllow"}}}});
  }
}

}  // namespace sw::reconcile
