#pragma once

#include <memory>
#include <vector>

#include "net/loop.hpp"
#include "reconcile/engine.hpp"

namespace sw::cli {

std::vector<std::unique_ptr<reconcile::Engine>> allEngines(net::Loop& loop);

}  // namespace sw::cli
