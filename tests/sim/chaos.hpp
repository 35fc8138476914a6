#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/stage.hpp"

namespace sw::sim {

struct Outcome {
  std::optional<Violation> violation;
  std::string story;  // Empty unless narrated.
};

// One whole run: a cluster, a burst of edits, evictions and faults, and the calm after it. All follow from the seed.
Outcome runSeed(std::uint64_t seed, bool narrated);

}  // namespace sw::sim
