#pragma once

#include <map>
#include <vector>

#include "engines/valkey/replies.hpp"

namespace sw::valkey {

// Stands for the shard of slots that have no owner.
inline constexpr int nobody = -1;

struct SlotMove {
  int from = nobody;
  int to = 0;
  Slots slots;

  bool operator==(const SlotMove&) const = default;
};

// The fewest moves that leave shards 0 to `shards` - 1 within one slot of each other, and all others empty.
std::vector<SlotMove> evenOut(std::map<int, Slots> holdings, int shards);

// Appends each range's first and last slot.
net::Command withRanges(net::Command command, const Slots& slots);

}  // namespace sw::valkey
