#pragma once

#include <string>
#include <vector>

#include "engines/clickhouse/spec.hpp"
#include "engines/zookeeper/ensemble.hpp"

namespace sw::clickhouse {

inline constexpr auto poolName = "clickhouse";
inline constexpr auto defaultUsername = "default";
inline constexpr int httpPort = 8123;
inline constexpr int nativePort = 9000;

const zookeeper::Dialect& dialectOf(const Spec& spec);
std::vector<reconcile::Pool> poolsOf(const api::Cluster& cluster, const reconcile::Materials& materials);
Json podOf(const api::Cluster& cluster, const api::Member& member, const Json& inputs);

}  // namespace sw::clickhouse
