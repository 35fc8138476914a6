#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {

// The Services that clients use differ by engine, and are the engine's to keep.
void keepServices(Plan& plan) {
  const World& world = plan.world;
  std::vector<Port> ports;
  for (const Pool& pool : world.pools) ports.insert(ports.end(), pool.ports.begin(), pool.ports.end());
  json::object spec = serviceSpec(selectorOf(world.cluster), ports);
  spec["clusterIP"] = "None";
  spec["publishNotReadyAddresses"] = true;  // Members find each other before they are ready.
  plan.keep(kube::services, membersService(world.cluster), {{"spec", std::move(spec)}});
}

}  // namespace sw::reconcile
