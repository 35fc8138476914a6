#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "api/spec.hpp"
#include "api/status.hpp"

namespace sw::api {

inline constexpr std::string_view apiVersion = "shardwarden.io/v1alpha1";

// What a person, or the command line, sets on a resource.
namespace annotation {
inline constexpr auto restartedAt = "shardwarden.io/restartedAt";
inline constexpr auto restartPods = "shardwarden.io/restart-pods";
inline constexpr auto holdRollout = "shardwarden.io/hold-rollout";
inline constexpr auto replace = "shardwarden.io/replace";
inline constexpr auto acceptDataLoss = "shardwarden.io/accept-data-loss";
}  // namespace annotation

// A resource of any of our kinds.
struct Cluster {
  std::string kind;
  std::string ns;
  std::string name;
  std::string uid;
  std::string resourceVersion;
  std::int64_t generation = 0;
  bool deleting = false;
  std::string restartedAt;
  bool holdRollout = false;
  std::vector<std::string> toRestart;  // The UIDs of pods, so that each restarts once.
  std::vector<std::string> toReplace;
  std::vector<std::string> lossAccepted;
  Json rawSpec;  // The engine reads its own fields from here.
  Spec spec;
  Status status;

  static Cluster parse(const Json& object);

  bool hasGivenUp(const std::string& member) const { return std::ranges::count(lossAccepted, member) > 0; }

  // The body of a status update, which fails unless the resource is still as it was read.
  Json withStatus(const Status& next) const;

  bool operator==(const Cluster& other) const { return resourceVersion == other.resourceVersion; }
};

}  // namespace sw::api
