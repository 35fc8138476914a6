#include "engines/clickhouse/engine.hpp"

#include "engines/clickhouse/findings.hpp"
#include "engines/clickhouse/pod.hpp"

namespace sw::clickhouse {

reconcile::Engine engine(net::HttpClient& http, net::ZooKeeperClient& zookeeper, Clock& clock) {
  return {.resource = {api::apiVersion, "ClickHouseCluster", "clickhouseclusters"},
          .definition = Spec::definition,
          .endpoint =
              [](const api::Cluster&) { return reconcile::Endpoint{"http", defaultUsername, {poolName, httpPort}}; },
          .pools = poolsOf,
          .podSpec = podOf,
          .survey =
              [&](const reconcile::World& world) {
                return reconcile::surveyed(std::make_unique<ClusterFindings>(world, clock), http, zookeeper);
              }};
}

}  // namespace sw::clickhouse
