#include <fmt/core.h>

#include <algorithm>

#include "reconcile/progress.hpp"
#include "reconcile/steps.hpp"
#include "reconcile/survey.hpp"

namespace sw::reconcile {
namespace {

using safety::Copy;
using safety::Shard;
using safety::Sync;

void drop(Plan& plan, const api::Move& move) {
  plan.order(fmt::format("removing shard {} from {}", move.shard, move.from),
             [mover = plan.world.findings->mover(), move] { return mover->dropCopy(move); });
}

void copy(Plan& plan, const Shard& shard, api::Move& move) {
  const World& world = plan.world;
  move.releasing = false;
  if (shard.derived || shard.copies.empty() || std::ranges::count(shard.copies, Sync::InSync, &Copy::sync) > 0) {
    return plan.order(
        fmt::format("copying shard {} to {}", move.shard, move.to),
        [mover = world.findings->mover(), move] { return mover->addCopy(move); }, 1s);
  }
  // With the last copy given up, the shard starts again empty.
  const api::Member* from = plan.status.member(move.from);
  if (from != nullptr && world.isExpendable(*from) && shard.copyOn(move.from) != nullptr) return drop(plan, move);
  plan.waitFor(fmt::format("shard {} has no copy in sync", move.shard));
}

// The old copy goes through the gate like a member, and a leader hands over first.
void release(Plan& plan, Shard shard, api::Move& move) {
  const World& world = plan.world;
  const safety::Ledger& ledger = plan.status.ledger;
  const auto isHandingOver = [&](const Copy& copy) {
    const safety::Entry* entry = ledger.find(copy.member);
    return entry != nullptr && !entry->handOverTo.empty();
  };
  const bool wasReleasing = std::exchange(move.releasing, false);
  if (!move.to.empty() && (shard.copyOn(move.to)->sync != Sync::InSync || ledger.find(move.to) != nullptr)) {
    return plan.waitFor(fmt::format("copying shard {} to {}", move.shard, move.to));
  }
  if (!wasReleasing && std::ranges::any_of(shard.copies, isHandingOver)) return;
  shard.wanted = wantedAfter(*world.findings->mover(), shard, move);
  const safety::Verdict verdict = judgeRelease(world.survey, ledger, world.budget, shard, move.from);
  const auto* handOver = std::get_if<safety::HandOver>(&verdict);
  const bool mayGo = handOver != nullptr || std::holds_alternative<safety::Allow>(verdict);
  // A removal that has been asked for may still be carried out, so the copy counts again only if it is the last.
  const auto standsIn = [&](const Copy& copy) { return copy.member != move.from && copy.sync == Sync::InSync; };
  move.releasing = mayGo || (wasReleasing && std::ranges::any_of(shard.copies, standsIn));
  // The new copy has only made up for one that the shard lacked, so another move must follow.
  if (std::holds_alternative<safety::AddCopy>(verdict) && !move.releasing) move.to.clear();
  if (!mayGo) return plan.waitFor(fmt::format("moving a copy off {}: {}", move.from, explain(verdict)));
  if (handOver == nullptr) return drop(plan, move);
  const safety::Transfer& transfer = handOver->transfers.front();
  plan.order(
      fmt::format("handing over shard {} from {} to {}", move.shard, move.from, transfer.to),
      [&findings = *world.findings, from = move.from, transfer] { return findings.handOver(from, transfer); }, 2s);
}

bool cannotTakeIt(const Plan& plan, const std::string& name) {
  const api::Member* member = plan.status.member(name);
  return member == nullptr || plan.isToGo(*member) || plan.world.isStuck(name);
}

// False when the move has ended.
bool advance(Plan& plan, api::Move& move) {
  const std::vector<Shard>& shards = plan.world.findings->shards;
  const auto shard = std::ranges::find(shards, move.shard, &Shard::name);
  if (shard == shards.end() || !shard->replicable) return false;
  // The new copy had better take the place of one that is lost, and the budget may leave no other way.
  const auto lost = std::ranges::find_if(shard->copies, [&](const Copy& copy) {
    return copy.sync == Sync::Down && copy.member != move.to && plan.unwanted.contains(copy.member);
  });
  const Copy* old = shard->copyOn(move.from);
  if (lost != shard->copies.end() && old != nullptr && old->sync == Sync::InSync) {
    old = &*lost;
    move = {move.shard, old->member, move.to};
  }
  const Copy* fresh = shard->copyOn(move.to);
  if (old == nullptr && (fresh != nullptr || move.to.empty())) return false;
  if (!move.to.empty() && (fresh == nullptr || fresh->sync != Sync::InSync) && cannotTakeIt(plan, move.to)) {
    if (fresh == nullptr) return false;
    move = {move.shard, move.to, ""};  // The half-made copy is the one to go.
  }
  const bool halfMade = fresh != nullptr && fresh->sync == Sync::Down && plan.world.survey.members.contains(move.to) &&
                        std::holds_alternative<safety::Known>(plan.world.survey.members.at(move.to).sighting);
  if (!move.to.empty() && (fresh == nullptr || halfMade)) {
    copy(plan, *shard, move);
  } else {
    release(plan, *shard, move);
  }
  // A copy that was spare may be needed by now, and is then chosen anew.
  const Copy* spare = shard->copyOn(move.from);
  return move.releasing || !move.to.empty() ||
         (spare->sync != Sync::InSync && std::ranges::count(shard->copies, Sync::InSync, &Copy::sync) > 0);
}

void noteLostShards(Plan& plan) {
  const World& world = plan.world;
  std::set<std::string> lost;
  for (const api::Member& member : plan.status.members) {
    if (hasLostVolume(world, member) && !world.isExpendable(member)) lost.insert(member.name);
  }
  const auto isLost = [&](const Copy& copy) { return copy.sync == Sync::Down && lost.contains(copy.member); };
  for (const Shard& shard : world.findings->shards) {
    if (shard.derived || shard.copies.empty() || !std::ranges::all_of(shard.copies, isLost)) continue;
    const std::string& member = shard.copies.front().member;
    return plan.stallOnLostData(fmt::format("{} has lost the last copy of shard {}", member, shard.name), member);
  }
}

}  // namespace

void moveCopies(Plan& plan) {
  if (plan.world.findings->mover() == nullptr) return;
  noteLostShards(plan);
  std::vector<api::Move> going;
  for (api::Move& move : plan.status.moves) {
    if (advance(plan, move)) going.push_back(move);
  }
  plan.status.moves = std::move(going);
  if (!plan.status.moves.empty()) plan.waitFor(fmt::format("moving {} copies", plan.status.moves.size()));
}

}  // namespace sw::reconcile
