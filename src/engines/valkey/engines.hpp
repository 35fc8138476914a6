#pragma once

#include "net/resp.hpp"
#include "reconcile/engine.hpp"

namespace sw::valkey {

reconcile::Engine clusterEngine(net::RespClient& resp, Clock& clock);
reconcile::Engine sentinelEngine(net::RespClient& resp, Clock& clock);

}  // namespace sw::valkey
