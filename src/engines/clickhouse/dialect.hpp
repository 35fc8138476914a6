#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"

namespace sw::clickhouse {

// All that sets 18.16 apart from current versions. Everything else is SQL that both accept.
struct Dialect {
  static const Dialect& of(std::string_view version);

  std::string_view refreshDisk;
  std::string_view detachedParts;  // One `path` for each, and for each detached table.
  std::string_view unsentInserts;  // One `path` for each destination that has any.
  std::string_view syncMode;       // Waits for data, and not for merges.
  std::string_view dropMode;       // Ends only when the table is gone.
  bool resolvesOnce = false;  // It fetches parts from the address that a name first had, so peers announce addresses.
  StringMap showingUuids;     // A table that is made again without its UUID is an unrelated, empty one.
};

}  // namespace sw::clickhouse
