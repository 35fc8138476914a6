#include "engines/valkey/cluster/slots.hpp"

#include <algorithm>
#include <numeric>

namespace sw::valkey {
namespace {

// The odd slots go to the shards that hold most already.
std::map<int, int> fairShares(std::map<int, Slots>& holdings, int shards) {
  std::vector<int> order(static_cast<std::size_t>(shards));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int shard) { return std::pair(-countOf(holdings[shard]), shard); });
  std::map<int, int> shares;
  for (int rank = 0; const int shard : order)
    shares[shard] = slotCount / shards + (rank++ < slotCount % shards ? 1 : 0);
  return shares;
}

Slots takeLowest(Slots& slots, int count) {
  Slots taken;
  while (count > 0) {
    SlotRange& range = slots.front();
    const int size = std::min(count, range.size());
    taken.push_back({range.first, range.first + size - 1});
    count -= size;
    range.first += size;
    if (range.size() == 0) slots.erase(slots.begin());
  }
  return taken;
}

}  // namespace

std::vector<SlotMove> evenOut(std::map<int, Slots> holdings, int shards) {
  std::map<int, int> shares = fairShares(holdings, shards);
  std::vector<SlotMove> moves;
  for (int to = 0; to < shards; ++to) {
    int lacking = shares[to] - countOf(holdings[to]);
    for (auto& [from, slots] : holdings) {
      const int count = std::min(lacking, countOf(slots) - shares[from]);
      if (count <= 0) continue;
      moves.push_back({from, to, takeLowest(slots, count)});
      lacking -= count;
    }
  }
  return moves;
}

net::Command withRanges(net::Command command, const Slots& slots) {
  for (const SlotRange& range : slots)
    command.insert(command.end(), {std::to_string(range.first), std::to_string(range.last)});
  return command;
}

}  // namespace sw::valkey
