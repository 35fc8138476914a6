#include "reconcile/objects.hpp"

#include <algorithm>
#include <array>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "reconcile/names.hpp"

namespace sw::reconcile {
namespace {

const Json& conditionOf(const Json& object, std::string_view type) {
  for (const Json& condition : items(object, "status", "conditions")) {
    if (text(condition, "type") == type) return condition;
  }
  return at(object, "");
}

std::optional<Trouble> containerTrouble(const Json& container) {
  const std::string name = text(container, "name");
  const Json& waiting = at(container, "state", "waiting");
  const std::string reason = text(waiting, "reason");
  const Json& ended =
      at(container, at(container, "state", "terminated").is_null() ? "lastState" : "state", "terminated");
  const bool crashing =
      number(container, "restartCount") >= 2 && !flag(container, "ready") && number(ended, "exitCode") != 0;
  if (crashing || reason == "CrashLoopBackOff") {
    const std::string message = text(ended, "message");
    return Trouble{.message =
                       fmt::format("container {} keeps exiting with code {} ({})", name, number(ended, "exitCode"),
                                   message.empty() ? text(ended, "reason") : message.substr(0, 200))};
  }
  if (reason.empty() || reason == "ContainerCreating" || reason == "PodInitializing") return std::nullopt;
  if (reason.contains("Image")) {
    return Trouble{.message = fmt::format("the image {} cannot be pulled", text(container, "image"))};
  }
  return Trouble{.message = fmt::format("container {} cannot start: {}", name, text(waiting, "message"))};
}

std::optional<Trouble> troubleOf(const Json& pod) {
  if (const Json& scheduled = conditionOf(pod, "PodScheduled"); at(scheduled, "reason") == "Unschedulable") {
    const std::string message = text(scheduled, "message");
    return Trouble{Trouble::Kind::Unschedulable, message.substr(0, message.find(". ")),
                   api::read<Time>(at(scheduled, "lastTransitionTime"))};
  }
  for (const char* list : {"initContainerStatuses", "containerStatuses"}) {
    for (const Json& container : items(pod, "status", list)) {
      if (auto trouble = containerTrouble(container)) return trouble;
    }
  }
  return std::nullopt;
}

bool foundItsDiskEmpty(const Json& container) {
  constexpr int emptyDiskExitCode = 86;
  const char* latest = at(container, "state", "terminated").is_null() ? "lastState" : "state";
  return !flag(container, "ready") && number(container, latest, "terminated", "exitCode") == emptyDiskExitCode;
}

}  // namespace

Meta Meta::parse(const Json& object) {
  const Json& meta = at(object, "metadata");
  Meta parsed{.ns = text(meta, "namespace"),
              .name = text(meta, "name"),
              .uid = text(meta, "uid"),
              .kind = text(meta, "labels", label::kind),
              .deleting = !at(meta, "deletionTimestamp").is_null()};
  if (at(meta, "labels", label::managedBy) == manager) parsed.cluster = text(meta, "labels", label::cluster);
  for (const Json& owner : items(meta, "ownerReferences")) {
    if (flag(owner, "controller")) parsed.controllerUid = text(owner, "uid");
  }
  return parsed;
}

bool Meta::belongsTo(const api::Cluster& owner) const { return cluster == owner.name && kind == lowerCase(owner.kind); }

Seat Seat::parse(const Json& object) {
  const Json& labels = at(object, "metadata", "labels");
  const auto index = [](const Json& value) { return static_cast<api::NodeIndex>(toInteger(text(value)).value_or(0)); };
  return {text(labels, label::pool), index(at(labels, label::nodeIndex)), toInteger(text(labels, label::shardIndex)),
          index(at(object, "metadata", "annotations", annotation::nextIndex))};
}

Pod Pod::parse(const Json& object) {
  const Json& meta = at(object, "metadata");
  const Json& phase = at(object, "status", "phase");
  const auto isOwnClaim = [&](const Json& volume) {
    return at(volume, "persistentVolumeClaim", "claimName") == at(meta, "name");
  };
  const auto hasRun = [](const Json& container) {
    return number(container, "restartCount") > 0 || at(container, "state", "waiting").is_null() ||
           !fields(container, "lastState").empty();
  };
  const json::array& containers = items(object, "status", "containerStatuses");
  const auto server =
      std::ranges::find(containers, at(meta, "labels", label::pool), [](const Json& one) { return at(one, "name"); });
  std::map<std::string, int> ports;
  for (const Json& container : items(object, "spec", "containers")) {
    for (const Json& port : items(container, "ports")) ports.emplace(text(port, "name"), number(port, "containerPort"));
  }
  return {Meta::parse(object),
          Seat::parse(object),
          text(meta, "labels", label::role),
          text(meta, "annotations", annotation::inputs),
          text(meta, "annotations", annotation::mounts),
          text(object, "spec", "nodeName"),
          text(object, "status", "podIP"),
          std::ranges::none_of(items(object, "spec", "volumes"), isOwnClaim),
          at(conditionOf(object, "Ready"), "status") == "True",
          phase == "Failed" || phase == "Succeeded",
          phase == "Succeeded",
          std::ranges::any_of(containers, hasRun),
          troubleOf(object),
          server != containers.end() && flag(*server, "started"),
          server != containers.end() && foundItsDiskEmpty(*server),
          std::move(ports),
          api::read<Time>(at(meta, "creationTimestamp"))};
}

Claim Claim::parse(const Json& object) {
  return {Meta::parse(object),
          Seat::parse(object),
          text(object, "spec", "storageClassName"),
          api::quantity(text(object, "spec", "resources", "requests", "storage")),
          text(object, "spec", "volumeName"),
          text(object, "metadata", "annotations", "volume.kubernetes.io/selected-node")};
}

Child Child::parse(const Json& object) {
  Child child{Meta::parse(object), text(object, "metadata", "annotations", annotation::intent),
              stringMap(object, "data")};
  child.data.merge(stringMap(object, "binaryData"));
  child.succeeded = at(conditionOf(object, "Complete"), "status") == "True";
  if (const Json& failed = conditionOf(object, "Failed"); at(failed, "status") == "True")
    child.failed = api::read<Time>(at(failed, "lastTransitionTime"));
  return child;
}

Child Child::parseSecret(const Json& object) {
  Child secret = parse(object);
  for (auto& [key, value] : secret.data) value = fromBase64(value).value_or("");
  return secret;
}

Node Node::parse(const Json& object) {
  const auto marksRemoval = [](const Json& taint) {
    return at(taint, "key") == "karpenter.sh/disrupted" || at(taint, "key") == "ToBeDeletedByClusterAutoscaler";
  };
  return {text(object, "metadata", "name"), stringMap(object, "metadata", "labels"),
          at(conditionOf(object, "Ready"), "status") == "True",
          flag(object, "spec", "unschedulable") || std::ranges::any_of(items(object, "spec", "taints"), marksRemoval)};
}

}  // namespace sw::reconcile
