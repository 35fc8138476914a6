#include "reconcile/manifests.hpp"

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "reconcile/names.hpp"
#include "reconcile/overlay.hpp"
#include "reconcile/placement.hpp"

namespace sw::reconcile {
namespace {

json::object memberMetadata(const api::Status& status, const api::Member& member) {
  json::object labels{{label::component, member.pool},
                      {label::pool, member.pool},
                      {label::nodeIndex, std::to_string(std::to_underlying(member.index))}};
  if (member.shard) labels[label::shardIndex] = std::to_string(*member.shard);
  const std::string next = std::to_string(std::to_underlying(status.nextNodeIndexes.at(member.pool)));
  return {{"metadata", {{"labels", std::move(labels)}, {"annotations", {{annotation::nextIndex, next}}}}}};
}

Json withDefaultRequests(api::Resources resources) {
  for (const auto& [name, amount] : {std::pair{"cpu", "25m"}, {"memory", "64Mi"}}) {
    if (!resources.limits.contains(name)) resources.requests.try_emplace(name, amount);
  }
  return api::write(resources);
}

Json commonPodSpec(const World& world, const api::Member& member, const api::Spec& chosen) {
  Json spec = restrictedPodSpec(member.pool, chosen.resources);
  json::array& ports = spec.at("containers").at(0).as_object()["ports"].emplace_array();
  for (const Port& port : world.pool(member.pool).ports)
    ports.push_back({{"name", port.name}, {"containerPort", port.number}});
  const json::object data =
      member.ephemeral ? json::object{{"name", "data"}, {"emptyDir", json::object{}}}
                       : json::object{{"name", "data"}, {"persistentVolumeClaim", {{"claimName", member.name}}}};
  spec.as_object()["volumes"] = json::array{data};
  return spec;
}

// The part of a generated spec that has the volume "data" and mounts it.
Json whereDataIsKept(const Json& spec) {
  const auto onlyData = [](const json::array& list) {
    json::array kept;
    for (const Json& item : list) {
      if (at(item, "name") == "data") kept.push_back(item);
    }
    return kept;
  };
  const Json& engine = items(spec, "containers").front();
  const json::object container{{"name", at(engine, "name")}, {"volumeMounts", onlyData(items(engine, "volumeMounts"))}};
  return {{"containers", json::array{container}}, {"volumes", onlyData(items(spec, "volumes"))}};
}

}  // namespace

Json restrictedPodSpec(const std::string& containerName, const api::Resources& resources) {
  const json::object container{{"name", containerName},
                               {"resources", withDefaultRequests(resources)},
                               {"securityContext",
                                {{"allowPrivilegeEscalation", false},
                                 {"readOnlyRootFilesystem", true},
                                 {"capabilities", {{"drop", json::array{"ALL"}}}}}}};
  return {{"automountServiceAccountToken", false},
          {"enableServiceLinks", false},
          {"securityContext",
           {{"runAsNonRoot", true},
            {"fsGroupChangePolicy", "OnRootMismatch"},
            {"seccompProfile", {{"type", "RuntimeDefault"}}}}},
          {"containers", json::array{container}}};
}

Lifetime lifetimeOfData(const api::Cluster& cluster) {
  return cluster.spec.storage.whenDeleted == api::Storage::WhenDeleted::Delete ? Lifetime::WithCluster
                                                                               : Lifetime::Retained;
}

std::optional<Json> lifetimePatch(const api::Cluster& cluster, const Meta& object) {
  const bool owned = lifetimeOfData(cluster) == Lifetime::WithCluster;
  if (object.controllerUid != (owned ? "" : cluster.uid)) return std::nullopt;
  const Json reference = owned ? ownerReference(cluster) : Json{{"$patch", "delete"}, {"uid", cluster.uid}};
  return json::object{{"metadata", {{"uid", object.uid}, {"ownerReferences", json::array{reference}}}}};
}

Json ownerReference(const api::Cluster& cluster) {
  return {{"apiVersion", api::apiVersion},
          {"kind", cluster.kind},
          {"name", cluster.name},
          {"uid", cluster.uid},
          {"controller", true},
          {"blockOwnerDeletion", true}};
}

StringMap selectorOf(const api::Cluster& cluster, const std::string& pool, std::optional<int> shard) {
  StringMap selector{{label::kind, lowerCase(cluster.kind)}, {label::cluster, cluster.name}};
  if (!pool.empty()) selector[label::pool] = pool;
  if (shard) selector[label::shardIndex] = std::to_string(*shard);
  return selector;
}

Json manifest(const api::Cluster& cluster, const kube::Resource& resource, const std::string& name, json::object body,
              Lifetime lifetime) {
  StringMap labels = selectorOf(cluster);
  labels.insert({{label::managedBy, manager}, {label::instance, cluster.name}});
  json::object metadata{{"namespace", cluster.ns}, {"name", name}, {"labels", toObject(labels)}};
  if (lifetime == Lifetime::WithCluster) metadata["ownerReferences"] = json::array{ownerReference(cluster)};
  // Having no owner, it would look to Argo CD like a leftover of an application of the same name.
  if (lifetime == Lifetime::Retained) {
    metadata["annotations"] = {{"argocd.argoproj.io/sync-options", "Prune=false,Delete=false"},
                               {"argocd.argoproj.io/compare-options", "IgnoreExtraneous"}};
  }
  Json object = std::move(body);
  overlay(object, {{"apiVersion", resource.apiVersion}, {"kind", resource.kind}, {"metadata", std::move(metadata)}});
  return object;
}

json::object serviceSpec(const StringMap& selector, const std::vector<Port>& ports) {
  json::array listed;
  for (const Port& port : ports)
    listed.push_back({{"name", port.name}, {"port", port.number}, {"targetPort", port.name}});
  return {{"selector", toObject(selector)}, {"ports", std::move(listed)}};
}

Json claimManifest(const World& world, const api::Status& status, const api::Member& member) {
  const api::Storage& storage = world.pool(member.pool).storage;
  json::object spec{{"accessModes", json::array{"ReadWriteOnce"}},
                    {"resources", {{"requests", {{"storage", storage.size}}}}}};
  if (!storage.storageClassName.empty()) spec["storageClassName"] = storage.storageClassName;
  json::object body = memberMetadata(status, member);
  body["spec"] = std::move(spec);
  return manifest(world.cluster, kube::claims, member.name, std::move(body), lifetimeOfData(world.cluster));
}

Json podManifest(const World& world, const api::Status& status, const api::Member& member, const Json& inputs) {
  const api::Cluster& cluster = world.cluster;
  const auto chosen = api::read<api::Spec>(inputs);
  // The webhook guards evictions, so an autoscaler need not hold back.
  const json::object annotations{{"cluster-autoscaler.kubernetes.io/safe-to-evict", "true"},
                                 {"kubectl.kubernetes.io/default-container", member.pool}};
  Json pod{{"metadata", {{"annotations", annotations}}}, {"spec", commonPodSpec(world, member, chosen)}};
  const Json own = world.engine->podSpec(cluster, member, inputs);
  // Ports that follow the inputs replace the pool's, which follow the spec.
  if (!items(items(own, "containers").front(), "ports").empty())
    pod.at("spec").at("containers").at(0).as_object().erase("ports");
  overlay(pod.at("spec"), own);
  const Json storage = whereDataIsKept(pod.at("spec"));
  overlay(pod.at("spec"), placementOf(world, member, chosen.placement));
  overlay(pod.at("metadata"), pick(at(chosen.podTemplate, "metadata"), {"labels", "annotations"}));
  overlay(pod.at("spec"), fields(chosen.podTemplate, "spec"));
  confineToNodes(pod.at("spec"), world, member, chosen.placement);

  // The template cannot change what the member is known by, or where its data is.
  overlay(pod.at("spec"), storage);
  overlay(pod, memberMetadata(status, member));
  overlay(pod,
          {{"metadata",
            {{"annotations", {{annotation::inputs, serialize(inputs)}, {annotation::mounts, mountsDigest(world)}}}}},
           {"spec", {{"hostname", member.name}, {"subdomain", membersService(cluster)}}}});
  return manifest(cluster, kube::pods, member.name, std::move(pod.as_object()), Lifetime::WithCluster);
}

std::string mountsDigest(const World& world) {
  std::string contents = world.materials.tls ? world.materials.tls->caPem + world.materials.tls->certificatePem : "";
  for (const auto& [ref, child] : world.children) {
    if (ref.resource == kube::secrets || ref.resource == kube::configMaps) contents += child.intent;
  }
  return sha256Hex(contents).substr(0, 16);
}

}  // namespace sw::reconcile
