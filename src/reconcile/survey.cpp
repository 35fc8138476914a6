#include "reconcile/survey.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sw::reconcile {
namespace {

safety::Limit limitOf(const api::DisruptionBudget& budget) {
  const std::optional<api::Scalar>& set = budget.minAvailable ? budget.minAvailable : budget.maxUnavailable;
  if (!set) return {};
  return {.kind = budget.minAvailable ? safety::Limit::Kind::MinAvailable : safety::Limit::Kind::MaxUnavailable,
          .amount = static_cast<int>(toInteger(set->text.substr(0, set->text.find('%'))).value_or(0)),
          .percent = set->text.ends_with('%')};
}

// A pod that has been stuck from the start holds nothing that could go with it.
bool neverRan(const Pod* pod, const safety::Sighting& sighting) {
  const auto* unknown = std::get_if<safety::Unknown>(&sighting);
  return pod != nullptr && pod->trouble && !pod->hasRun && unknown != nullptr && !unknown->seenByPeers;
}

// What the ledger is to members, a move is to one copy: once it is being released, nothing may count on it.
void account(const Mover* mover, safety::Shard& shard, const api::Move& move) {
  if (mover != nullptr) shard.wanted = wantedAfter(*mover, shard, move);
  const auto old = std::ranges::find(shard.copies, move.from, &safety::Copy::member);
  if (!move.releasing) return;
  shard.unsettled = "is moving off " + move.from;
  if (old == shard.copies.end() || old->sync != safety::Sync::InSync) return;
  old->sync = safety::Sync::CatchingUp;
  old->note = "is giving up shard " + shard.name;
}

}  // namespace

int wantedAfter(const Mover& mover, const safety::Shard& shard, const api::Move& move) {
  const int copies = static_cast<int>(shard.copies.size());
  const bool oneTooMany = shard.copyOn(move.from) != nullptr && (move.to.empty() || shard.copyOn(move.to) != nullptr);
  return std::max(oneTooMany ? std::min(shard.wanted, std::max(1, copies - 1)) : shard.wanted,
                  std::min(mover.declaredCopies(shard.name), copies));
}

safety::Survey surveyOf(const World& world) {
  const api::Status& status = world.cluster.status;
  safety::Survey survey{{}, world.findings->shards, world.findings->quorums, status.ledger.epoch};
  for (const api::Member& member : status.members) {
    const Pod* pod = world.livePod(member.name);
    const Node* node = world.nodeOf(member.name);
    const auto present = pod != nullptr && pod->ready ? safety::Presence::Ready : safety::Presence::Unready;
    const safety::Sighting& sighting = world.findings->members.at(member.name).sighting;
    // A member on a roster does not wait to be admitted.
    const bool joinedByItself = world.pool(member.pool).rostered && (std::holds_alternative<safety::Known>(sighting) ||
                                                                     !survey.shardsOn(member.name).empty());
    survey.members[member.name] = {.pool = member.pool,
                                   .sighting = sighting,
                                   .presence = pod == nullptr ? safety::Presence::Gone : present,
                                   .durable = !member.ephemeral || neverRan(pod, sighting),
                                   .admitted = member.admitted || joinedByItself,
                                   .expendable = world.isExpendable(member),
                                   .nodeLeaving = node != nullptr && node->leaving,
                                   .unfenced = world.findings->members.at(member.name).fenced == false};
  }
  for (const api::Move& move : status.moves) {
    const auto shard = std::ranges::find(survey.shards, move.shard, &safety::Shard::name);
    if (shard != survey.shards.end()) account(world.findings->mover(), *shard, move);
  }
  return survey;
}

safety::Budget budgetOf(const World& world) {
  using Mode = api::DisruptionBudget::Mode;
  const api::Spec& spec = world.cluster.spec;
  const Mode mode = spec.podDisruptionBudget.mode;
  return {.scope = mode == Mode::Cluster ? safety::Budget::Scope::Pool : safety::Budget::Scope::Shard,
          .limit = limitOf(spec.podDisruptionBudget),
          .pool = world.pools.front().name,
          .poolSize = world.pools.front().size(),
          .bindsEvictions = mode != Mode::Disabled,
          .allowDowntime = spec.allowDowntime};
}

}  // namespace sw::reconcile
