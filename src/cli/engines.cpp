#include "cli/engines.hpp"

#include "engines/valkey/engines.hpp"

namespace sw::cli {

std::vector<std::unique_ptr<reconcile::Engine>> allEngines(net::Loop& loop) {
  std::vector<std::unique_ptr<reconcile::Engine>> engines;
  engines.push_back(valkey::clusterEngine(loop.resp(), loop));
  engines.push_back(valkey::sentinelEngine(loop.resp(), loop));
  return engines;
}

}  // namespace sw::cli
