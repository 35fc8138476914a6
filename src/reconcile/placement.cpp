#include "reconcile/placement.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "reconcile/manifests.hpp"
#include "reconcile/overlay.hpp"

namespace sw::reconcile {
namespace {

constexpr auto required = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr auto preferred = "preferredDuringSchedulingIgnoredDuringExecution";

json::object apartBy(std::string_view key, const StringMap& pods) {
  return {{"topologyKey", key}, {"labelSelector", {{"matchLabels", toObject(pods)}}}};
}

// The values of a label on the nodes that take pods.
std::set<std::string> valuesOnOffer(const World& world, const std::string& key) {
  std::set<std::string> values;
  for (const auto& [name, node] : *world.nodes) {
    if (node.ready && !node.leaving && node.labels.contains(key)) values.insert(node.labels.at(key));
  }
  return values;
}

std::vector<std::string> unscheduled(const World& world, const std::string& pool) {
  std::vector<std::string> names;
  for (const auto& [name, pod] : world.pods) {
    if (pod.seat.pool == pool && pod.node.empty()) names.push_back(name);
  }
  return names;
}

// Beside whatever else the template requires.
void requireOfNode(Json& podSpec, const Json& expression) {
  json::array terms = items(podSpec, "affinity", "nodeAffinity", required, "nodeSelectorTerms");
  if (terms.empty()) terms.emplace_back(json::object{});
  for (Json& term : terms) {
    json::array expressions = items(term, "matchExpressions");
    expressions.push_back(expression);
    overlay(term, json::object{{"matchExpressions", std::move(expressions)}});
  }
  overlay(podSpec,
          json::object{{"affinity", {{"nodeAffinity", {{required, {{"nodeSelectorTerms", std::move(terms)}}}}}}}});
}

}  // namespace

Json placementOf(const World& world, const api::Member& member, const api::Placement& placement) {
  const StringMap sameData = selectorOf(world.cluster, member.pool, member.shard);
  json::array wishes;
  for (const auto& [key, weight] : {std::pair{"kubernetes.io/hostname", 100}, {"topology.kubernetes.io/zone", 50}}) {
    wishes.push_back({{"weight", weight}, {"podAffinityTerm", apartBy(key, sameData)}});
  }
  json::object antiAffinity{{preferred, std::move(wishes)}};
  if (!placement.nodeHostnameKey.empty()) {
    antiAffinity[required] = json::array{apartBy(placement.nodeHostnameKey, selectorOf(world.cluster, member.pool))};
  }
  json::object spec{{"affinity", {{"podAntiAffinity", std::move(antiAffinity)}}}};
  if (!placement.topologyZoneKey.empty()) {
    json::object balance = apartBy(placement.topologyZoneKey, sameData);
    balance.insert({{"maxSkew", 1}, {"whenUnsatisfiable", "DoNotSchedule"}});
    spec["topologySpreadConstraints"] = json::array{std::move(balance)};
  }
  return spec;
}

void confineToNodes(Json& podSpec, const World& world, const api::Member& member, const api::Placement& placement) {
  // Anti-affinity sets no limit on a node that lacks the label.
  if (!placement.nodeHostnameKey.empty())
    requireOfNode(podSpec, {{"key", placement.nodeHostnameKey}, {"operator", "Exists"}});
  const Pod* predecessor = world.pod(member.replaces);
  const std::string zone = zoneOf(world, member.replaces);
  if (predecessor == nullptr || member.admitted || !valuesOnOffer(world, placement.topologyZoneKey).contains(zone))
    return;
  // A zone that was chosen under other rules says nothing about balance under these.
  if (api::read<api::Spec>(parseJson(predecessor->inputs).value_or(Json())).placement != placement) return;
  requireOfNode(podSpec, {{"key", placement.topologyZoneKey}, {"operator", "In"}, {"values", json::array{zone}}});
}

std::string zoneOf(const World& world, const std::string& member) {
  const Node* node = world.nodeOf(member);
  const std::string key = world.cluster.spec.placement.zoneKey();
  return node != nullptr && node->labels.contains(key) ? node->labels.at(key) : "";
}

bool isStranded(const Json& volume, const Claim& claim, const Nodes& nodes) {
  const auto namesDeletedNode = [&](const Json& requirement) {
    const std::string key = text(requirement, "key");
    const json::array& values = items(requirement, "values");
    if (at(requirement, "operator") != "In" || values.size() != 1) return false;
    const std::string value = text(values.front());
    // A local driver may have a label of its own, with the node's name for a value.
    return (key == "kubernetes.io/hostname" || value == claim.node) &&
           std::ranges::none_of(nodes, [&](const auto& entry) {
             return entry.first == value || (entry.second.labels.contains(key) && entry.second.labels.at(key) == value);
           });
  };
  const json::array& terms = items(volume, "spec", "nodeAffinity", "required", "nodeSelectorTerms");
  return !terms.empty() && std::ranges::all_of(terms, [&](const Json& term) {
    return std::ranges::any_of(items(term, "matchExpressions"), namesDeletedNode) ||
           std::ranges::any_of(items(term, "matchFields"), namesDeletedNode);
  });
}

std::string explainUnschedulable(const World& world, const api::Member& member, const Trouble& trouble) {
  const api::Placement& placement = world.cluster.spec.placement;
  const std::string pending = fmt::format("{} cannot be scheduled", fmt::join(unscheduled(world, member.pool), ", "));
  if (!placement.nodeHostnameKey.empty()) {
    const auto pods = std::ranges::count(world.cluster.status.members, member.pool, &api::Member::pool);
    const auto nodes = std::ssize(valuesOnOffer(world, placement.nodeHostnameKey));
    if (pods > nodes) {
      return fmt::format(
          "{}: placement.nodeHostnameKey gives each of {} pods a node of its own, and {} nodes are available. Add "
          "nodes, or use "
          "placement.topologyZoneKey instead, which lets different shards share one",
          pending, pods, nodes);
    }
  }
  if (!placement.topologyZoneKey.empty() &&
      (trouble.message.contains("topology spread") || trouble.message.contains("required label"))) {
    return fmt::format(
        "{}: placement.topologyZoneKey keeps copies balanced over {}, of which {} values are available ({}). Label, "
        "add or uncordon nodes, or remove the key",
        pending, placement.topologyZoneKey, valuesOnOffer(world, placement.topologyZoneKey).size(), trouble.message);
  }
  return fmt::format("{}: {}. Make room, or correct the spec", pending, trouble.message);
}

}  // namespace sw::reconcile
