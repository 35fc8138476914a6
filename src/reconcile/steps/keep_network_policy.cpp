#include "reconcile/manifests.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

// The engine's ports for clients, and those that the user's own containers declare.
json::array openPorts(const World& world) {
  json::array open;
  for (const Pool& pool : world.pools) {
    for (const Port& port : pool.ports) {
      if (!port.internal) open.push_back({{"port", port.number}, {"protocol", "TCP"}});
    }
    for (const char* list : {"containers", "initContainers"}) {
      for (const Json& container : items(pool.inputs, "podTemplate", "spec", list)) {
        for (const Json& port : items(container, "ports")) {
          const std::string protocol = text(port, "protocol");
          open.push_back({{"port", number(port, "containerPort")}, {"protocol", protocol.empty() ? "TCP" : protocol}});
        }
      }
    }
  }
  return open;
}

}  // namespace

void keepNetworkPolicy(Plan& plan) {
  const api::Cluster& cluster = plan.world.cluster;
  if (cluster.spec.networkPolicy.disabled) {
    if (const Child* policy = plan.world.child(kube::networkPolicies, cluster.name)) {
      plan.remove(kube::networkPolicies, *policy);
    }
    return;
  }
  const json::object members{{"matchLabels", toObject(selectorOf(cluster))}};
  const json::object fromMembers{{"from", json::array{json::object{{"podSelector", members}}}}};
  const json::object fromAnyone{{"ports", openPorts(plan.world)}};
  plan.keep(kube::networkPolicies, cluster.name,
            {{"spec",
              {{"podSelector", members},
               {"policyTypes", json::array{"Ingress"}},
               {"ingress", json::array{fromMembers, fromAnyone}}}}});
}

}  // namespace sw::reconcile
