#pragma once

#include <map>
#include <memory>

#include "reconcile/context.hpp"

namespace sw::reconcile {

// Looks at one cluster, and changes nothing.
class Observer {
 public:
  Observer(Context context, ClusterKey key) : context_(context), key_(std::move(key)) {}

  // Enough for the gate. A null world means that the resource is gone.
  Task<Result<std::unique_ptr<World>>> survey();

  // Enough for a plan: whatever the plan would do harm with if the cache were behind is read directly.
  Task<Result<std::unique_ptr<World>>> observe();

 private:
  struct Reading {
    std::optional<Json> object;
    Duration at{};
  };

  Task<Result<std::optional<Json>>> read(kube::Ref ref);
  Task<Result<std::optional<Json>>> readSeldom(kube::Ref ref);
  Task<Result<>> ask(World& world);
  Task<Result<>> confirmRoster(World& world);
  Task<Result<>> confirmBudgets(World& world);
  Task<> confirmPod(World& world, std::string member);
  Task<Result<>> readStorageClasses(World& world);
  Task<Result<>> findStrandedClaims(World& world);
  Task<> vetNewPods(World& world);

  Context context_;
  ClusterKey key_;
  std::map<kube::Ref, Reading> readings_;
  std::map<std::string, Json> vetted_;  // By pool: the inputs that last passed a dry run.
};

}  // namespace sw::reconcile
