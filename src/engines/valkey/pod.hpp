#pragma once

#include <string>

#include "engines/valkey/spec.hpp"
#include "reconcile/plan.hpp"

// The pods of both kinds, and what they mount.
namespace sw::valkey {

inline constexpr auto serverPool = "valkey";
inline constexpr auto sentinelPool = "sentinel";
inline constexpr int serverPort = 6379;
inline constexpr int busPort = 16379;
inline constexpr int sentinelPort = 26379;

reconcile::Endpoint clientEndpoint(const api::Cluster& cluster);

reconcile::Pool poolOfServers(const api::Cluster& cluster, const reconcile::Materials& materials, const Config& config);
reconcile::Pool poolOfSentinels(const api::Cluster& cluster, const reconcile::Materials& materials,
                                const api::SidePool& sentinels);

// `script` is one of scripts/.
Json podRunning(std::string_view script, const api::Cluster& cluster, const api::Member& member, const Json& inputs);

std::string sentinelsService(const api::Cluster& cluster);

// The scripts, the settings and the users. With no `liveFile`, the live settings stay as they are.
void keepMountedFiles(reconcile::Plan& plan, const std::optional<std::string>& liveFile);

}  // namespace sw::valkey
