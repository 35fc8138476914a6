#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/result.hpp"
#include "base/task.hpp"

namespace sw::kube {

// A kind of object. The views point at string literals.
struct Resource {
  std::string_view apiVersion;
  std::string_view kind;
  std::string_view plural;

  auto operator<=>(const Resource&) const = default;
};

inline constexpr Resource pods{"v1", "Pod", "pods"};
inline constexpr Resource claims{"v1", "PersistentVolumeClaim", "persistentvolumeclaims"};
inline constexpr Resource volumes{"v1", "PersistentVolume", "persistentvolumes"};
inline constexpr Resource services{"v1", "Service", "services"};
inline constexpr Resource configMaps{"v1", "ConfigMap", "configmaps"};
inline constexpr Resource secrets{"v1", "Secret", "secrets"};
inline constexpr Resource nodes{"v1", "Node", "nodes"};
inline constexpr Resource events{"v1", "Event", "events"};
inline constexpr Resource jobs{"batch/v1", "Job", "jobs"};
inline constexpr Resource disruptionBudgets{"policy/v1", "PodDisruptionBudget", "poddisruptionbudgets"};
inline constexpr Resource networkPolicies{"networking.k8s.io/v1", "NetworkPolicy", "networkpolicies"};
inline constexpr Resource storageClasses{"storage.k8s.io/v1", "StorageClass", "storageclasses"};
inline constexpr Resource leases{"coordination.k8s.io/v1", "Lease", "leases"};
inline constexpr Resource webhookConfigurations{"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration",
                                                "validatingwebhookconfigurations"};

// An object, or with an empty name a collection. An empty namespace means all, or none.
struct Ref {
  Resource resource;
  std::string ns;
  std::string name;

  auto operator<=>(const Ref&) const = default;
};

enum class Verb {
  Get,
  List,        // If `ref` has a name, only the objects of that name.
  Create,      // `ref` names the object, as the body does.
  Apply,       // Server-side apply as field manager "shardwarden", with force.
  Merge,       // JSON merge patch.
  MergeByKey,  // Strategic merge patch.
  Update,
  UpdateStatus,
  Delete,  // The body is a DeleteOptions.
};

struct Request {
  Verb verb = Verb::Get;
  Ref ref;
  Json body;
  bool dryRun = false;        // Not for Delete, whose body overrides the query.
  std::string labelSelector;  // List only.
  std::string continueToken;  // List only: the previous page's `metadata.continue`.
};

struct WatchEvent {
  enum class Type { Changed, Deleted, Bookmark };

  Type type = Type::Changed;
  Json object;
};

// The API server. Every call ends by a deadline.
class Api {
 public:
  virtual ~Api() = default;

  virtual Task<Result<Json>> send(Request request) = 0;

  // Reports changes after `resourceVersion` until the server ends the stream or it goes silent.
  virtual Task<Result<>> watch(Ref collection, std::string labelSelector, std::string resourceVersion,
                               std::function<void(const WatchEvent&)> report) = 0;
};

}  // namespace sw::kube
