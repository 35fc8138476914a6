#include "api/spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/text.hpp"

namespace sw::api {
namespace {

Terms volumeSize() {
  return {.keywords = {{"maxLength", 32}},
          .rules = {{"isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))",
                     "must be a quantity above zero, such as 10Gi"}}};
}

Terms labelKey() {
  return {
      .keywords = {{"maxLength", 317},
                   {"pattern", "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$"}}};
}

Terms countOrPercentage() {
  return {.rules = {{"type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')",
                     "must be a whole number from 0 to 100000, or a percentage from 0% to 100%"}}};
}

Terms quantities() {
  const json::object value{{"x-kubernetes-int-or-string", true},
                           {"pattern", R"(^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$)"},
                           {"minimum", 0}};
  return {.keywords = {{"additionalProperties", value}}};
}

Rule requestFitsLimit(std::string_view name) {
  return {
      fmt::format("!has(self.requests) || !has(self.limits) || !('{0}' in self.requests) || !('{0}' in self.limits) "
                  "|| !quantity(string(self.requests['{0}'])).isGreaterThan(quantity(string(self.limits['{0}'])))",
                  name),
      fmt::format("the {} request must not exceed its limit", name)};
}

}  // namespace

template <>
const std::vector<std::string_view>& names<Storage::WhenDeleted>() {
  static const std::vector<std::string_view> all{"Retain", "Delete"};
  return all;
}

template <>
const std::vector<std::string_view>& names<DisruptionBudget::Mode>() {
  static const std::vector<std::string_view> all{"Shard", "Cluster", "Disabled"};
  return all;
}

template <>
const Shape<Storage>& shape() {
  static const Shape<Storage> storage{
      {{"size", &Storage::size,
        "The size of each member's volume; 10Gi if unset. Volumes grow in place where their class can expand. Any "
        "other change replaces the members, data first.",
        volumeSize()},
       {"storageClassName", &Storage::storageClassName,
        "The volumes' class. A change replaces the members, data first. If unset, new volumes take the default class "
        "and existing ones stay.",
        objectName()},
       {"ephemeral", &Storage::ephemeral,
        "Keep no volumes. A pod's data ends with the pod, so a pod goes only when its data is in sync elsewhere."},
       {"disposable", &Storage::disposable,
        "With ephemeral: this is a cache. A sole copy is not copied before its pod goes, and a lost shard starts again "
        "empty."},
       {"whenDeleted",
        &Storage::whenDeleted,
        "What becomes of the volumes and credentials when this resource is deleted. With Retain, creating the resource "
        "again takes them back. A retired member's volume is always deleted.",
        {Need::Defaulted}}},
      {{"!has(self.disposable) || !self.disposable || (has(self.ephemeral) && self.ephemeral)",
        "disposable needs ephemeral: true"},
       {"!has(self.ephemeral) || !self.ephemeral || (!has(self.size) && !has(self.storageClassName))",
        "ephemeral storage takes no size and no storageClassName"},
       {"!has(self.ephemeral) || !self.ephemeral || (has(oldSelf.ephemeral) && oldSelf.ephemeral)",
        "persistent storage cannot become ephemeral"}}};
  return storage;
}

template <>
const Shape<DisruptionBudget>& shape() {
  static const Shape<DisruptionBudget> budget{
      {{"mode",
        &DisruptionBudget::mode,
        "Shard: the limit holds for each shard by itself. Cluster: it holds across all data pods. Disabled: there are "
        "no PodDisruptionBudgets and every eviction passes that destroys no data; rolls still take one member of a "
        "shard at a time.",
        {Need::Defaulted}},
       {"maxUnavailable", &DisruptionBudget::maxUnavailable,
        "How many members may be unavailable at once: a number, or a percentage of the wanted size, rounded up; 1 if "
        "unset. With 0, a member is replaced by a new one before it goes.",
        countOrPercentage()},
       {"minAvailable", &DisruptionBudget::minAvailable,
        "How many members must stay in sync: a number, or a percentage of the wanted size, rounded up. Each shard "
        "keeps one copy serving in any case.",
        countOrPercentage()}},
      {{"!has(self.maxUnavailable) || !has(self.minAvailable)", "set minAvailable or maxUnavailable, not both"},
       {"self.mode != 'Disabled' || (!has(self.maxUnavailable) && !has(self.minAvailable))",
        "mode Disabled takes no minAvailable and no maxUnavailable"}}};
  return budget;
}

template <>
const Shape<Rollout>& shape() {
  static const Shape<Rollout> rollout{
      {{"maxParallel",
        &Rollout::maxParallel,
        "The most members that a roll takes at once. If unset, it takes all that the data allows.",
        {.keywords = {{"minimum", 1}}}}}};
  return rollout;
}

template <>
const Shape<Placement>& shape() {
  static const Shape<Placement> placement{
      {{"topologyZoneKey", &Placement::topologyZoneKey,
        "Balance. Pods that hold the same data spread evenly over the values of this node label, as a hard rule. "
        "Different shards may share a value. For a dense layout use kubernetes.io/hostname.",
        labelKey()},
       {"nodeHostnameKey", &Placement::nodeHostnameKey,
        "Exclusion. At most one data pod of this cluster runs on each value of this node label, whatever its shard. "
        "It needs as many nodes as pods; the surplus stays Pending.",
        labelKey()}}};
  return placement;
}

template <>
const Shape<Resources>& shape() {
  static const Shape<Resources> resources{
      {{"requests", &Resources::requests, "As for a container. CPU and memory have small defaults.", quantities()},
       {"limits", &Resources::limits, "As for a container. The engine's memory setting follows the memory limit.",
        quantities()}},
      {requestFitsLimit("cpu"), requestFitsLimit("memory")}};
  return resources;
}

template <>
const Shape<ConfigFile>& shape() {
  static const Shape<ConfigFile> file{
      {{"path",
        &ConfigFile::path,
        "Where the file goes, relative to the engine's folder for such files.",
        {Need::Required,
         {{"maxLength", 200}, {"pattern", "^[A-Za-z0-9_][-._A-Za-z0-9]*(/[A-Za-z0-9_][-._A-Za-z0-9]*)*$"}}}},
       {"secretName", &ConfigFile::secretName, "The Secret that holds the file.", objectName()},
       {"configMapName", &ConfigFile::configMapName, "The ConfigMap that holds the file.", objectName()},
       {"key", &ConfigFile::key, "The file's key in there; the last part of path if unset."}},
      {{"has(self.secretName) != has(self.configMapName)", "set exactly one of secretName and configMapName"}}};
  return file;
}

template <>
const Shape<Auth>& shape() {
  static const Shape<Auth> auth{
      {{"secretName", &Auth::secretName,
        "Your own Secret, with `password` and optionally `username`. For Valkey, while it also holds "
        "`previousPassword`, both "
        "passwords work. If unset, the Secret <name>-auth is generated.",
        objectName()},
       {"disabled", &Auth::disabled, "Let clients in without a password."}},
      {{"!has(self.secretName) || !has(self.disabled) || !self.disabled", "disabled auth takes no secretName"}}};
  return auth;
}

template <>
const Shape<Tls>& shape() {
  static const Shape<Tls> tls{
      {{"secretName", &Tls::secretName,
        "A kubernetes.io/tls Secret with ca.crt. The certificate must cover *.<name>-members.<namespace>.svc and serve "
        "for both server and client authentication.",
        objectName(Need::Required)}}};
  return tls;
}

template <>
const Shape<NetworkPolicy>& shape() {
  static const Shape<NetworkPolicy> policy{{{"disabled", &NetworkPolicy::disabled, "Create no NetworkPolicy."}}};
  return policy;
}

template <>
const Shape<Spec>& shape() {
  static const Shape<Spec> spec{
      {{"version",
        &Spec::version,
        "The engine's full version, such as 9.1.0 or 2025.1.2.0-b110. It picks the official image.",
        {Need::Required,
         {{"maxLength", 40}, {"pattern", R"(^[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,5}){1,2}(-[-.a-z0-9]+)?$)"}}}},
       {"image", &Spec::image, "An image to run in place of the official one, with the same layout and version."},
       {"storage", &Spec::storage, "Where the members keep their data.", {Need::Defaulted}},
       {"podDisruptionBudget", &Spec::podDisruptionBudget,
        "How many members drains and rolls may take together. Quorums are guarded besides."},
       {"allowDowntime", &Spec::allowDowntime,
        "Restart a sole copy in place instead of copying it first. This never permits data loss."},
       {"rollout", &Spec::rollout, "Limits on rolls."},
       {"placement", &Spec::placement,
        "Where pods may run. With neither key, the copies of a shard prefer different nodes and zones."},
       {"configFiles",
        &Spec::configFiles,
        "Further files for the engine. A change in one rolls the members.",
        {.keywords = {{"maxItems", 32},
                      {"x-kubernetes-list-type", "map"},
                      {"x-kubernetes-list-map-keys", json::array{"path"}}}}},
       {"resources", &Spec::resources, "The resources of the engine's container."},
       {"podTemplate", &Spec::podTemplate,
        "A pod's `metadata` and `spec`, merged over the generated pod. Containers, volumes and variables merge by "
        "name."},
       {"auth", &Spec::auth, "How clients log in. The operator and replication use a separate credential."},
       {"tls", &Spec::tls, "TLS for clients and between members. It is chosen when the cluster is created."},
       {"networkPolicy", &Spec::networkPolicy,
        "By default a NetworkPolicy admits only this cluster's members to its internal ports."},
       {"paused", &Spec::paused,
        "The operator only reports. It refuses evictions too, since it would not bring the pod back."}},
      {{"has(self.tls) == has(oldSelf.tls)",
        "tls cannot be turned on or off later, since members with and without it cannot replicate"}}};
  return spec;
}

template <>
const Shape<SideStorage>& shape() {
  static const Shape<SideStorage> storage{
      {{"size", &SideStorage::size, "The size of each member's volume; 1Gi if unset.", volumeSize()},
       {"storageClassName", &SideStorage::storageClassName, "The volumes' class; that of spec.storage if unset."}}};
  return storage;
}

template <>
const Shape<SidePool>& shape() {
  static const Shape<SidePool> pool{
      {{"replicas", &SidePool::replicas, "How many members. Three can lose one, and five can lose two.", count(1, 9)},
       {"storage", &SidePool::storage, "These members always have volumes, since they vote."},
       {"resources", &SidePool::resources, "The resources of a member's container."},
       {"podTemplate", &SidePool::podTemplate, "As spec.podTemplate, for this pool."}}};
  return pool;
}

Terms count(int least, int most) { return {Need::Defaulted, {{"minimum", least}, {"maximum", most}}}; }

Terms objectName(Need need) { return {need, {{"maxLength", 253}, {"pattern", "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"}}}; }

std::int64_t quantity(const std::string& text) {
  char* end = nullptr;
  const long double amount = std::strtold(text.c_str(), &end);
  const std::string_view suffix(end);
  long double scale = suffix == "m" ? 1e-3L : 1;
  if (const auto power = std::string_view("KMGTPE").find(suffix == "k" ? 'K' : *end); power != std::string_view::npos) {
    scale = std::pow(suffix.ends_with('i') ? 1024.0L : 1000.0L, static_cast<long double>(power + 1));
  }
  // A quantity has three decimals. Anything finer is the error of binary fractions, and must not round up.
  const long double exact = std::round(amount * scale * 1000) / 1000;
  return amount > 0 ? static_cast<std::int64_t>(std::clamp(std::ceil(exact), 1.0L, 9e18L)) : 0;
}

}  // namespace sw::api
