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

// A Kubernetes quantity such as "1.5Gi", rounded up; 0 if it is none.
std::int64_t quantity(const std::string& text);

}  // namespace sw::api
