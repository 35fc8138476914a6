#pragma once

#include <memory>

#include "net/resp.hpp"
#include "reconcile/engine.hpp"

namespace sw::valkey {

std::unique_ptr<reconcile::Engine> clusterEngine(net::RespClient& resp, Clock& clock);
std::unique_ptr<reconcile::Engine> sentinelEngine(net::RespClient& resp, Clock& clock);

}  // namespace sw::valkey
