#pragma once

#include "reconcile/context.hpp"
#include "reconcile/plan.hpp"

namespace sw::reconcile {

// Stores the plan's status, if it differs, on condition that the resource is still as the plan saw it. Then tells of
// the plan's notices. A Conflict means: look again.
Task<Result<>> commit(Context context, const Plan& plan);

// Carries out one cluster's plans, and remembers how each action went.
class Actor {
 public:
  explicit Actor(Context context) : context_(context) {}

  // The status is stored first. Nothing is done on a plan that was made from an outdated resource.
  Task<Result<>> carryOut(const Plan& plan);

  // A new spec deserves a fresh try at everything.
  const Attempts& attemptsFor(const api::Cluster& cluster);

 private:
  Task<> attemptAside(api::Cluster cluster, Action action);
  Task<Result<>> confirmCurrent(const World& world);
  Task<> attempt(const api::Cluster& cluster, const Action& action);
  Task<Result<>> send(const api::Cluster& cluster, const Action& action, std::optional<Stall>& stall);

  Context context_;
  Attempts attempts_;
  std::int64_t generation_ = 0;
  std::set<std::string> aside_;  // The actions that run in the background.
  Scope background_;
};

}  // namespace sw::reconcile
