#include "sim/fleet.hpp"

#include <algorithm>

#include "reconcile/names.hpp"

namespace sw::sim {
namespace {

constexpr auto selectedNode = "volume.kubernetes.io/selected-node";

Json withCondition(Json condition) {
  return json::object{{"status", json::object{{"conditions", json::array{std::move(condition)}}}}};
}

Json readiness(bool ready) { return withCondition({{"type", "Ready"}, {"status", ready ? "True" : "False"}}); }

}  // namespace

Fleet::Fleet(Stage& stage, ApiServer& api, Database& database) : stage_(stage), api_(api), database_(database) {
  for (const char* name : nodeNames) {
    nodes_[name] = {};
    api_.create(kube::nodes, name, readiness(true));
  }
  api_.create(kube::storageClasses, "local", json::object{});
  api_.create(kube::storageClasses, "shared", json::object{{"allowVolumeExpansion", true}});
  api_.observe([this](const Change& change) { follow(change); });
}

void Fleet::follow(const Change& change) {
  if (change.resource == kube::claims && change.beginsDeletion()) deletedClaims_.insert(change.name);
  if (change.resource != kube::pods) return;
  if (change.before.is_null()) {
    const auto isClaim = [](const Json& volume) { return !at(volume, "persistentVolumeClaim").is_null(); };
    pods_[change.name] = {.uid = text(change.after, "metadata", "uid"),
                          .ephemeral = std::ranges::none_of(items(change.after, "spec", "volumes"), isClaim)};
  } else if (change.after.is_null()) {
    pods_.erase(change.name);
  } else if (change.beginsDeletion()) {
    enter(pods_.at(change.name), Phase::Stopping, 400ms);
    if (database_.servers.contains(change.name)) database_.servers.at(change.name).doomed = true;
  }
}

void Fleet::tick() {
  for (auto next = pods_.begin(); next != pods_.end();) {
    auto& [name, pod] = *next++;
    if (pod.phase == Phase::Running || stage_.now() < pod.due) continue;
    if (pod.node.empty() || nodes_.at(pod.node).on) advance(std::string(name), pod);
  }
  releaseClaims();
}

void Fleet::advance(const std::string& name, Pod& pod) {
  switch (pod.phase) {
    case Phase::Pending: return schedule(name, pod);
    case Phase::Starting: return startContainer(name, pod);
    case Phase::Warming: pod.phase = Phase::Running; return api_.patch(kube::pods, name, readiness(true));
    case Phase::Running: return;
    case Phase::Stopping:
      database_.stop(name);
      if (pod.ephemeral) database_.loseDisk(name);
      return enter(pod, Phase::Stopped, 100ms);
    case Phase::Stopped: return api_.finalize(kube::pods, name);
  }
}

void Fleet::enter(Pod& pod, Phase phase, Duration atMost) {
  pod.phase = phase;
  pod.due = stage_.now() + stage_.dice.between(0ms, atMost);
}

void Fleet::schedule(const std::string& name, Pod& pod) {
  const Result<std::string> node = chooseNode(name, pod);
  if (!node) {
    if (std::exchange(pod.unschedulable, node.error().message) == node.error().message) return;
    stage_.tell("{} cannot be scheduled: {}", name, pod.unschedulable);
    return api_.patch(kube::pods, name,
                      withCondition({{"type", "PodScheduled"},
                                     {"reason", "Unschedulable"},
                                     {"message", pod.unschedulable},
                                     {"lastTransitionTime", toRfc3339(stage_.clock.now())}}));
  }
  pod.node = *node;
  enter(pod, Phase::Starting, 300ms);
  api_.patch(kube::pods, name, {{"spec", {{"nodeName", *node}}}, {"status", nullptr}});
  if (pod.ephemeral || !text(api_.find(kube::claims, name), "spec", "volumeName").empty()) return;
  api_.patch(kube::claims, name,
             {{"metadata", {{"annotations", {{selectedNode, *node}}}}}, {"spec", {{"volumeName", "pv-" + name}}}});
}

Result<std::string> Fleet::chooseNode(const std::string& name, const Pod& pod) {
  const Json& claim = api_.find(kube::claims, name);
  if (!pod.ephemeral && (claim.is_null() || isDeleting(claim))) return fail("persistentvolumeclaim not found");
  const bool pinned = !pod.ephemeral && at(claim, "spec", "storageClassName") == "local";
  const std::string home = pinned ? text(claim, "metadata", "annotations", selectedNode) : "";
  std::vector<std::string> fitting;
  for (const auto& [nodeName, node] : nodes_) {
    if (node.on && !node.cordoned && (home.empty() || home == nodeName)) fitting.push_back(nodeName);
  }
  if (fitting.empty()) return fail(home.empty() ? "no node is available" : "volume node affinity conflict");
  return stage_.dice.pick(fitting);
}

void Fleet::startContainer(const std::string& name, Pod& pod) {
  const Json& object = api_.find(kube::pods, name);
  const std::string image = text(items(object, "spec", "containers").at(0), "image");
  if (image == brokenImage) {
    stage_.tell("{} cannot pull its image", name);
    pod.phase = Phase::Running;
    const Json container{{"image", image}, {"state", {{"waiting", {{"reason", "ImagePullBackOff"}}}}}};
    return api_.patch(kube::pods, name, json::object{{"status", {{"containerStatuses", json::array{container}}}}});
  }
  stage_.tell("{} starts {} on {}", name, image, pod.node);
  database_.start(name, {.keeper = at(object, "metadata", "labels", reconcile::label::pool) == keeperPool,
                         .durable = !pod.ephemeral,
                         .podUid = pod.uid,
                         .version = image});
  enter(pod, Phase::Warming, 150ms);
}

void Fleet::killContainer(const std::string& name, Pod& pod) {
  database_.disturb(name);
  database_.stop(name);
  if (pod.phase == Phase::Pending || pod.phase >= Phase::Stopping) return;
  enter(pod, Phase::Starting, 2s);
  api_.patch(kube::pods, name, readiness(false));
}

// A deleted claim stays for as long as a pod on a node uses it.
void Fleet::releaseClaims() {
  std::erase_if(deletedClaims_, [&](const std::string& name) {
    if (pods_.contains(name) && !pods_.at(name).node.empty()) return false;
    database_.loseDisk(name);
    api_.finalize(kube::claims, name);
    return true;
  });
}

void Fleet::cordon(const std::string& node, bool cordoned) {
  stage_.tell("{} is {}", node, cordoned ? "cordoned" : "uncordoned");
  nodes_.at(node).cordoned = cordoned;
  api_.patch(kube::nodes, node, json::object{{"spec", {{"unschedulable", cordoned}}}});
}

void Fleet::power(const std::string& node, bool on) {
  if (std::exchange(nodes_.at(node).on, on) == on) return;
  stage_.tell("{} {}", node, on ? "is back" : "loses power");
  api_.patch(kube::nodes, node, readiness(on));
  if (on) return;
  for (const std::string& name : podsOn(node)) killContainer(name, pods_.at(name));
}

void Fleet::crash(const std::string& member) {
  stage_.tell("{} crashes", member);
  killContainer(member, pods_.at(member));
  if (pods_.at(member).ephemeral) database_.loseDisk(member);
}

void Fleet::loseVolume(const std::string& member) {
  stage_.tell("{} loses its volume", member);
  database_.disturb(member);
  database_.loseDisk(member);
  api_.remove(kube::claims, member);
  api_.remove(kube::pods, member);
}

std::vector<std::string> Fleet::podsOn(const std::string& node) const {
  std::vector<std::string> names;
  for (const auto& [name, pod] : pods_) {
    if (pod.node == node) names.push_back(name);
  }
  return names;
}

}  // namespace sw::sim
