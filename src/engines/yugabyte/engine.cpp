#include "engines/yugabyte/engine.hpp"

#include "engines/yugabyte/findings.hpp"
#include "engines/yugabyte/pod.hpp"

namespace sw::yugabyte {

reconcile::Engine engine(net::HttpClient& http, Clock& clock) {
  return {
      .resource = {api::apiVersion, "YugabyteCluster", "yugabyteclusters"},
      .definition = Spec::definition,
      .endpoint =
          [](const api::Cluster&) {
            return reconcile::Endpoint{"postgresql", defaultUsername, {tserverPool, ysqlPort}};
          },
      .pools = poolsOf,
      .podSpec = podOf,
      .survey =
          [&](const reconcile::World& world) {
            return reconcile::surveyed(std::make_unique<UniverseFindings>(reconcile::HttpCaller{http, clock, world}));
          }};
}

}  // namespace sw::yugabyte
