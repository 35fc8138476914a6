#include "cli/engines.hpp"

#include "engines/clickhouse/engine.hpp"
#include "engines/qdrant/engine.hpp"
#include "engines/solr/engine.hpp"
#include "engines/valkey/engines.hpp"
#include "engines/yugabyte/engine.hpp"

namespace sw::cli {

Engines::Engines(net::Loop& loop) : http_(net::makeHttpClient(loop)), zookeeper_(net::makeZooKeeperClient(loop)) {
  engines_.push_back(valkey::clusterEngine(loop.resp(), loop));
  engines_.push_back(valkey::sentinelEngine(loop.resp(), loop));
  engines_.push_back(solr::engine(*http_, *zookeeper_, loop));
  engines_.push_back(clickhouse::engine(*http_, *zookeeper_, loop));
  engines_.push_back(qdrant::engine(*http_, loop));
  engines_.push_back(yugabyte::engine(*http_, loop));
}

std::vector<const reconcile::Engine*> Engines::all() const {
  std::vector<const reconcile::Engine*> pointers;
  pointers.reserve(engines_.size());
  for (const auto& engine : engines_) pointers.push_back(engine.get());
  return pointers;
}

}  // namespace sw::cli
