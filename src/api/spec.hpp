#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/shape.hpp"

// The fields that every kind has. What each means is in spec.cpp, from where it reaches `kubectl explain`.
namespace sw::api {

struct Storage {
  enum class WhenDeleted { Retain, Delete };

  std::string size = "10Gi";
  std::string storageClassName;
  bool ephemeral = false;
  bool disposable = false;
  WhenDeleted whenDeleted = WhenDeleted::Retain;
};

struct DisruptionBudget {
  enum class Mode { Shard, Cluster, Disabled };

  Mode mode = Mode::Shard;
  std::optional<Scalar> maxUnavailable;
  std::optional<Scalar> minAvailable;
};

struct Rollout {
  std::optional<int> maxParallel;
};

struct Placement {
  std::string topologyZoneKey;
  std::string nodeHostnameKey;

  std::string zoneKey() const { return topologyZoneKey.empty() ? "topology.kubernetes.io/zone" : topologyZoneKey; }
  bool operator==(const Placement&) const = default;
};

struct Resources {
  std::map<std::string, Scalar> requests;
  std::map<std::string, Scalar> limits;
};

struct ConfigFile {
  std::string path;
  std::string secretName;
  std::string configMapName;
  std::string key;

  std::string sourceKey() const { return key.empty() ? path.substr(path.rfind('/') + 1) : key; }
};

struct Auth {
  std::string secretName;
  bool disabled = false;
};

struct Tls {
  std::string secretName;
};

struct NetworkPolicy {
  bool disabled = false;
};

struct Spec {
  std::string version;
  std::string image;
  Storage storage;
  DisruptionBudget podDisruptionBudget;
  bool allowDowntime = false;
  Rollout rollout;
  Placement placement;
  std::vector<ConfigFile> configFiles;
  Resources resources;
  Json podTemplate;
  Auth auth;
  std::optional<Tls> tls;
  NetworkPolicy networkPolicy;
  bool paused = false;
};

struct SideStorage {
  std::string size = "1Gi";
  std::string storageClassName;
};

// A pool that votes, beside the one that holds the data.
struct SidePool {
  int replicas = 3;
  SideStorage storage;
  Resources resources;
  Json podTemplate;
};

template <>
const Shape<SideStorage>& shape();
template <>
const Shape<SidePool>& shape();
template <>
const Shape<Storage>& shape();
template <>
const Shape<Resources>& shape();
template <>
const Shape<Spec>& shape();

// A number with a default.
Terms count(int least, int most);
Terms objectName(Need need = Need::Optional);

// Rules for a map of settings, one for each of the space-separated keys.
std::vector<Rule> controlledKeys(std::string_view keys);

// For a nested `config`. Each controlled key is a dotted path, a colon, and the type of its value in the schema.
Terms nestedConfig(std::string_view controlled);

// CEL for one number of a version: 0 for the major, 1 for the minor.
std::string versionPart(std::string_view version, int part);

// A rule over the whole resource, for when `spec.version` changes after a member has run. In `holds`, {major} and
// {minor} are the spec's, and {ranMajor} and {ranMinor} those of `status.version`.
Rule versionChange(std::string_view holds, std::string message);

// A rule for a spec: `minAvailable` fits a shard of `copies` and a data pool of `members`, both CEL expressions.
Rule minAvailableFits(const std::string& copies, const std::string& members);

// Rules for the spec of a kind that cannot do these things, each with the reason.
Rule authIsFixed(std::string_view why);
Rule neverDisposable(std::string_view why);

// A Kubernetes quantity such as "1.5Gi", rounded up; 0 if it is none.
std::int64_t quantity(const std::string& text);

}  // namespace sw::api
