#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

// The engine's ports for clients, and those that the user's own containers declare.
json::array openPorts(const World& world) {
  std::set<std::pair<std::int64_t, std::string>> ports;
  for (const Pool& pool : world.pools) {
    for (const Port& port : pool.ports) {
      if (port.internal) continue;
      ports.emplace(port.number, "TCP");
      // While a port changes, both numbers are in use.
      for (const auto& [name, pod] : world.pods) {
        if (pod.ports.contains(port.name)) ports.emplace(pod.ports.at(port.name), "TCP");
      }
    }
    for (const char* list : {"containers", "initContainers"}) {
      for (const Json& container : items(pool.inputs, "podTemplate", "spec", list)) {
        for (const Json& port : items(container, "ports")) {
          const std::string protocol = text(port, "protocol");
          ports.emplace(number(port, "containerPort"), protocol.empty() ? "TCP" : protocol);
        }
      }
    }
  }
  json::array open;
  for (const auto& [port, protocol] : ports) open.push_back({{"port", port}, {"protocol", protocol}});
  return open;
}

json::object operatorPods(const World& world) {
  const auto matching = [](const StringMap& labels) { return json::object{{"matchLabels", toObject(labels)}}; };
  return {{"namespaceSelector", matching({{"kubernetes.io/metadata.name", world.operatorNamespace}})},
          {"podSelector", matching({{label::kind, manager}})}};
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
  const json::object fromMembers{
      {"from", json::array{json::object{{"podSelector", members}}, operatorPods(plan.world)}}};
  const json::object fromAnyone{{"ports", openPorts(plan.world)}};
  plan.keep(kube::networkPolicies, cluster.name,
            {{"spec",
              {{"podSelector", members},
               {"policyTypes", json::array{"Ingress"}},
               {"ingress", json::array{fromMembers, fromAnyone}}}}});
}

}  // namespace sw::reconcile
