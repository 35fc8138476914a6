// The eviction subresource, and the drains that use it.

#include <algorithm>

#include "sim/simulation.hpp"

namespace sw::sim {

void Simulation::evict(const std::string& pod, Duration patience) {
  background_.spawn(evictWithRetries(pod, patience));
}

void Simulation::drain(const std::string& node, Duration patience) {
  background_.spawn(drainAndUncordon(node, patience));
}

Task<> Simulation::drainAndUncordon(std::string node, Duration patience) {
  fleet.cordon(node, true);
  std::vector<Task<>> evictions;
  for (const std::string& pod : fleet.podsOn(node)) evictions.push_back(evictWithRetries(pod, patience));
  const Clock::Timer reopen = stage.clock.after(patience, [&] { fleet.cordon(node, false); });
  co_await all(std::move(evictions));
  co_await stage.clock.sleep(stage.dice.between(0ms, 1s));
  fleet.cordon(node, false);
}

Task<> Simulation::evictWithRetries(std::string pod, Duration patience) {
  const Duration end = stage.now() + patience;
  const Json uid = at(api.find(kube::pods, pod), "metadata", "uid");
  do {
    stage.tell("an eviction asks for {}", pod);
    const Result<> evicted = co_await requestEviction(pod, uid);
    if (evicted) co_return;
    stage.tell("the eviction of {} is refused: {}", pod, evicted.error().message);
    co_await stage.clock.sleep(stage.dice.between(500ms, 1500ms));
  } while (stage.now() < end);
}

// As in the API server: the webhook, which fails closed, then the pod's budget, then the deletion.
Task<Result<>> Simulation::requestEviction(std::string pod, Json uid) {
  const Act act{"an eviction", stage.now(), true};
  const auto isGone = [&] { return at(api.find(kube::pods, pod), "metadata", "uid") != uid || uid.is_null(); };
  if (isGone()) co_return {};
  Process* process = stage.dice.pick(replicas).process.get();
  if (process == nullptr || !process->serves()) co_return fail("the webhook cannot be reached");
  if (const auto objection = co_await Process::review(*process, {"review", ns, pod})) co_return fail(*objection);
  co_await stage.clock.sleep(stage.dice.between(1ms, 30ms));
  if (isGone()) co_return {};
  if (!disruptionBudgetAllows(api.find(kube::pods, pod))) co_return fail("its PodDisruptionBudget has no room");
  api.remove(kube::pods, pod, &act);
  co_return {};
}

bool Simulation::disruptionBudgetAllows(const Json& pod) {
  if (!isReady(pod) || isDeleting(pod)) return true;
  return std::ranges::all_of(api.collection(kube::disruptionBudgets).objects, [&](const auto& budget) {
    const Json& terms = at(budget.second->object, "spec");
    const json::object& selector = fields(terms, "selector", "matchLabels");
    const auto healthy = std::ranges::count_if(api.collection(kube::pods).objects, [&](const auto& other) {
      const Json& object = other.second->object;
      return hasLabels(object, selector) && isReady(object) && !isDeleting(object);
    });
    return !hasLabels(pod, selector) || healthy > number(terms, "minAvailable");
  });
}

}  // namespace sw::sim
