#include "reconcile/backstops.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reconcile/manifests.hpp"

namespace sw::reconcile {
namespace {

Backstop backstopFor(const World& world, const Pool& pool, std::optional<int> shard) {
  const int size = shard ? pool.copies : pool.size();
  int needed = world.budget.limit.minAvailable(size);
  // Which of these members share a shard is for the gate to know.
  if (!shard && world.budget.scope == safety::Budget::Scope::Shard) needed = std::min(needed, size - (size + 3) / 4);
  if (pool.quorum) needed = size / 2 + 1;
  // Autoscalers pass over a node whose budget allows nothing, so the strictest limits are left to the webhook.
  return {selectorOf(world.cluster, pool.name, shard), std::min(needed, size - 1)};
}

}  // namespace

std::map<std::string, Backstop> backstopsOf(const World& world, const api::Status& status) {
  std::map<std::string, Backstop> wanted;
  if (!world.budget.bindsEvictions) return wanted;
  for (const api::Member& member : status.members) {
    const auto shard = world.budget.scope == safety::Budget::Scope::Shard ? member.shard : std::nullopt;
    const std::string name =
        fmt::format("{}-{}{}", world.cluster.name, member.pool, shard ? fmt::format("-s{}", *shard) : "");
    if (!wanted.contains(name)) wanted[name] = backstopFor(world, world.pool(member.pool), shard);
    wanted[name].members.push_back(member.name);
  }
  return wanted;
}

}  // namespace sw::reconcile
