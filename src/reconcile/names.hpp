#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "api/cluster.hpp"

// The names of what the operator creates. Users rely on them, and stored objects carry them.
namespace sw::reconcile {

namespace label {
inline constexpr auto managedBy = "app.kubernetes.io/managed-by";
inline constexpr auto kind = "app.kubernetes.io/name";
inline constexpr auto instance = "app.kubernetes.io/instance";
inline constexpr auto component = "app.kubernetes.io/component";
inline constexpr auto cluster = "shardwarden.io/cluster";
inline constexpr auto pool = "shardwarden.io/pool";
inline constexpr auto nodeIndex = "shardwarden.io/node-index";
inline constexpr auto shardIndex = "shardwarden.io/shard-index";
inline constexpr auto role = "shardwarden.io/role";
}  // namespace label

namespace annotation {
inline constexpr auto inputs = "shardwarden.io/inputs";         // What the user asked of this pod.
inline constexpr auto intent = "shardwarden.io/intent";         // A hash of what was last applied.
inline constexpr auto mounts = "shardwarden.io/mounts";         // A hash of the mounted files.
inline constexpr auto nextIndex = "shardwarden.io/next-index";  // The pool's high-water mark.
}  // namespace annotation

inline constexpr auto manager = "shardwarden";

inline std::string memberName(const api::Cluster& cluster, std::string_view pool, api::NodeIndex index) {
  return fmt::format("{}-{}-n{}", cluster.name, pool, std::to_underlying(index));
}

inline std::string membersService(const api::Cluster& cluster) { return cluster.name + "-members"; }
inline std::string authSecret(const api::Cluster& cluster) { return cluster.name + "-auth"; }
inline std::string internalSecret(const api::Cluster& cluster) { return cluster.name + "-internal"; }

inline std::string serviceHost(const api::Cluster& cluster, std::string_view service) {
  return fmt::format("{}.{}.svc", service, cluster.ns);
}

inline std::string memberHost(const api::Cluster& cluster, std::string_view member) {
  return fmt::format("{}.{}", member, serviceHost(cluster, membersService(cluster)));
}

}  // namespace sw::reconcile
