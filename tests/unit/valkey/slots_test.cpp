#include "engines/valkey/cluster/slots.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

namespace sw::valkey {
namespace {

using Holdings = std::map<int, Slots>;

int between(int least, int most) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1)); }

// All slots, in ranges that belong to any of a dozen shards or to nobody.
Holdings anyHoldings() {
  Holdings holdings;
  for (int first = 0; first < slotCount;) {
    const int last = std::min(first + between(0, 4000), slotCount - 1);
    holdings[between(nobody, 11)].push_back({first, last});
    first = last + 1;
  }
  return holdings;
}

std::map<int, int> countsAfter(const Holdings& holdings, const std::vector<SlotMove>& moves) {
  std::map<int, int> counts;
  for (const auto& [shard, slots] : holdings) counts[shard] = countOf(slots);
  for (const SlotMove& move : moves) {
    counts[move.from] -= countOf(move.slots);
    counts[move.to] += countOf(move.slots);
  }
  return counts;
}

RC_GTEST_PROP(EveningOut, LeavesTheWantedShardsWithinOneSlotAndTheOthersEmpty, ()) {
  const Holdings holdings = anyHoldings();
  const int shards = between(1, 16);
  for (const auto& [shard, count] : countsAfter(holdings, evenOut(holdings, shards))) {
    const bool wanted = shard >= 0 && shard < shards;
    RC_ASSERT(count >= (wanted ? slotCount / shards : 0));
    RC_ASSERT(count <= (wanted ? (slotCount + shards - 1) / shards : 0));
  }
}

RC_GTEST_PROP(EveningOut, TakesEachSlotFromItsOwnerAndOnlyOnce, ()) {
  const Holdings holdings = anyHoldings();
  Slots moved;
  for (const SlotMove& move : evenOut(holdings, between(1, 16))) {
    for (const SlotRange& range : move.slots) {
      const auto covers = [&](const SlotRange& held) { return held.first <= range.first && range.last <= held.last; };
      const auto apart = [&](const SlotRange& other) { return other.last < range.first || range.last < other.first; };
      RC_ASSERT(range.size() > 0 && std::ranges::any_of(holdings.at(move.from), covers));
      RC_ASSERT(std::ranges::all_of(moved, apart));
      moved.push_back(range);
    }
  }
}

// Each wanted shard can keep up to its share, and as many as there are odd slots can keep one more.
RC_GTEST_PROP(EveningOut, MovesNoSlotThatCouldStay, ()) {
  Holdings holdings = anyHoldings();
  const int shards = between(1, 16);
  int moved = 0;
  for (const SlotMove& move : evenOut(holdings, shards)) moved += countOf(move.slots);
  int kept = 0;
  int overfull = 0;
  for (int shard = 0; shard < shards; ++shard) {
    kept += std::min(countOf(holdings[shard]), slotCount / shards);
    overfull += countOf(holdings[shard]) > slotCount / shards ? 1 : 0;
  }
  RC_ASSERT(moved == slotCount - kept - std::min(overfull, slotCount % shards));
}

}  // namespace
}  // namespace sw::valkey
