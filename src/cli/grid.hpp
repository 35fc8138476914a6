#pragma once

#include <functional>
#include <string>

#include "api/cluster.hpp"

namespace sw::cli {

// A row for each shard, and for each pool's members that hold none. `columnOf` is given a node's name.
std::string drawGrid(const api::Cluster& cluster, const std::function<std::string(const std::string&)>& columnOf);

}  // namespace sw::cli
