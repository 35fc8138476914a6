#include "reconcile/process.hpp"

#include "base/text.hpp"
#include "reconcile/files.hpp"
#include "reconcile/names.hpp"

namespace sw::reconcile {
namespace {

json::array environment(const Process& process, const api::Cluster& cluster, const api::Member& member) {
  StringMap values = process.variables;
  values.insert({{"MEMBER_NAME", member.name}, {"MEMBER_HOST", memberHost(cluster, member.name)}});
  json::array list;
  // The kubelet would expand "$(NAME)" in a value.
  for (const auto& [name, value] : values) list.push_back({{"name", name}, {"value", escaped(value, "$", '$')}});
  list.push_back({{"name", "POD_IP"}, {"valueFrom", {{"fieldRef", {{"fieldPath", "status.podIP"}}}}}});
  if (!process.passwordVariable.empty()) {
    list.push_back({{"name", process.passwordVariable},
                    {"valueFrom", {{"secretKeyRef", {{"name", internalSecret(cluster)}, {"key", "password"}}}}}});
  }
  return list;
}

json::object source(const std::string& secret, const std::string& configMap, json::array items = {}) {
  json::object reference{{"name", secret.empty() ? configMap : secret}};
  if (!items.empty()) reference["items"] = std::move(items);
  return {{secret.empty() ? "configMap" : "secret", std::move(reference)}};
}

// By the name of the folder.
std::map<std::string, json::array> mountedSources(const api::Cluster& cluster, const api::Spec& chosen) {
  std::map<std::string, json::array> folders;
  folders["operator"] = {source("", filesConfigMap(cluster)), source(filesSecret(cluster), "")};
  if (chosen.tls) folders["tls"].push_back(source(chosen.tls->secretName, ""));
  for (const api::ConfigFile& file : chosen.configFiles) {
    const json::object item{{"key", file.sourceKey()}, {"path", file.path}};
    folders["files"].push_back(source(file.secretName, file.configMapName, json::array{item}));
  }
  return folders;
}

}  // namespace

Json podRunning(const Process& process, const api::Cluster& cluster, const api::Member& member,
                const api::Spec& chosen) {
  json::array volumes;
  volumes.push_back({{"name", "tmp"}, {"emptyDir", json::object{}}});
  json::array mounts;
  mounts.push_back({{"name", "data"}, {"mountPath", process.dataPath}});
  mounts.push_back({{"name", "tmp"}, {"mountPath", "/tmp"}});
  for (auto& [folder, sources] : mountedSources(cluster, chosen)) {
    const std::string name = "shardwarden-" + folder;
    volumes.push_back({{"name", name}, {"projected", {{"sources", std::move(sources)}}}});
    mounts.push_back({{"name", name}, {"mountPath", fmt::format("{}/{}", process.home, folder)}, {"readOnly", true}});
  }
  json::object container{{"name", member.pool},
                         {"image", chosen.image.empty() ? process.image : chosen.image},
                         {"command", json::array{"sh", fmt::format("{}/operator/{}", process.home, process.script)}},
                         {"env", environment(process, cluster, member)},
                         {"volumeMounts", std::move(mounts)}};
  // Whether a member may be counted on is for the survey to say, so the probe is the cheapest there is.
  json::object probe{{"periodSeconds", 1}};
  if (process.healthPath.empty()) probe["tcpSocket"] = {{"port", member.pool}};
  if (!process.healthPath.empty()) probe["httpGet"] = {{"port", member.pool}, {"path", process.healthPath}};
  if (process.probedOnce) probe.insert({{"timeoutSeconds", 5}, {"failureThreshold", 86400}});
  container[process.probedOnce ? "startupProbe" : "readinessProbe"] = std::move(probe);
  if (process.lingers) container["lifecycle"] = {{"preStop", {{"sleep", {{"seconds", 2}}}}}};
  if (!process.beforeStop.empty()) {
    const json::array command{"bash", fmt::format("{}/operator/{}", process.home, process.beforeStop)};
    container["lifecycle"] = {{"preStop", json::object{{"exec", json::object{{"command", command}}}}}};
  }
  if (process.port)
    container["ports"] = json::array{json::object{{"name", member.pool}, {"containerPort", *process.port}}};
  return {{"containers", json::array{container}},
          {"volumes", std::move(volumes)},
          {"terminationGracePeriodSeconds", 300},  // Time to hand over, and to save a large data set.
          {"securityContext", {{"runAsUser", process.user}, {"runAsGroup", process.user}, {"fsGroup", process.user}}}};
}

std::optional<std::int64_t> memoryLimit(const api::Spec& chosen) {
  const auto limit = chosen.resources.limits.find("memory");
  return limit == chosen.resources.limits.end() ? std::nullopt : std::optional(api::quantity(limit->second.text));
}

}  // namespace sw::reconcile
