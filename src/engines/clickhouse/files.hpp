#pragma once

#include <set>
#include <string>
#include <vector>

#include "engines/clickhouse/spec.hpp"

namespace sw::clickhouse {

// One shard of the cluster `default` in remote_servers. Its position is its number.
struct Route {
  std::set<std::string> members;
  bool takesWrites = true;

  bool operator==(const Route&) const = default;
};
using Routes = std::vector<Route>;

// Keeps what the pods mount. `fenced` are the members whose clients may only read.
void keepMountedFiles(reconcile::Plan& plan, const Spec& spec, const Routes& routes,
                      const std::set<std::string>& fenced, StringMap files);

}  // namespace sw::clickhouse
