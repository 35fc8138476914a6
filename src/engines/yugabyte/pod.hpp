#pragma once

#include "reconcile/process.hpp"

namespace sw::yugabyte {

inline constexpr auto tserverPool = "tserver";
inline constexpr auto masterPool = "master";
inline constexpr auto tserverHttp = "tserver-http";
inline constexpr auto defaultUsername = "yugabyte";
inline constexpr int ysqlPort = 5433;
inline constexpr int ycqlPort = 9042;
inline constexpr int masterRpcPort = 7100;
inline constexpr int tserverRpcPort = 9100;

std::vector<reconcile::Pool> poolsOf(const api::Cluster& cluster, const reconcile::Materials& materials);
Json podOf(const api::Cluster& cluster, const api::Member& member, const Json& inputs);

// What the servers and the Jobs have in common.
reconcile::Process processOf(std::string_view script, const api::Spec& chosen);

}  // namespace sw::yugabyte
