#include "cli/engines.hpp"

#include "engines/clickhouse/engine.hpp"
#include "engines/qdrant/engine.hpp"
#include "engines/solr/engine.hpp"
#include "engines/valkey/engines.hpp"
#include "engines/yugabyte/engine.hpp"
#include "net/resp_client.hpp"

namespace sw::cli {

Engines::Engines(net::Loop& loop)
    : resp_(net::makeRespClient(loop)),
      http_(net::makeHttpClient(loop)),
      zookeeper_(net::makeZooKeeperClient(loop)),
      engines_{valkey::clusterEngine(*resp_, loop),
               valkey::sentinelEngine(*resp_, loop),
               solr::engine(*http_, *zookeeper_, loop),
               clickhouse::engine(*http_, *zookeeper_, loop),
               qdrant::engine(*http_, loop),
               yugabyte::engine(*http_, loop)} {}

std::vector<const reconcile::Engine*> Engines::all() const {
  std::vector<const reconcile::Engine*> pointers;
  pointers.reserve(engines_.size());
  for (const reconcile::Engine& engine : engines_) pointers.push_back(&engine);
  return pointers;
}

}  // namespace sw::cli
