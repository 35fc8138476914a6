#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "reconcile/steps.hpp"

namespace sw::reconcile {

constexpr std::size_t mostAtOnce = 32;  // For each member.

// The webhook only records that a handover is wanted. It happens here, if the gate still asks for just that one.
void handOverLeaders(Plan& plan) {
  const World& world = plan.world;
  for (const safety::Entry& entry : plan.status.ledger.entries) {
    if (entry.handOverTo.empty() || world.now - entry.renewed >= safety::handOverWindow) continue;
    const safety::Verdict verdict = judge(world.survey, plan.status.ledger, world.budget, {entry.member, entry.cause});
    const auto* handOver = std::get_if<safety::HandOver>(&verdict);
    if (handOver == nullptr) continue;
    for (const safety::Transfer& transfer :
         std::span(handOver->transfers).first(std::min(handOver->transfers.size(), mostAtOnce))) {
      if (std::ranges::count(entry.handOverTo, transfer.to) == 0) continue;
      const std::string what = fmt::format("shard {} from {} to {}", transfer.shard, entry.member, transfer.to);
      plan.notices.push_back({false, "HandingOver", "handing over " + what});
      // A failed attempt has paused the shard's writes, so they get time to flow before the next.
      plan.act({.name = "handing over " + what,
                .work = [&findings = *world.findings, from = entry.member,
                         transfer] { return findings.handOver(from, transfer); },
                .cooldown = 2s});
    }
  }
}

}  // namespace sw::reconcile
