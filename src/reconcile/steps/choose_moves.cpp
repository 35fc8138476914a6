#include <fmt/core.h>

#include <algorithm>

#include "reconcile/progress.hpp"
#include "reconcile/spread.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

using Host = Spread::Host;
using safety::Shard;

// Copying competes with clients for the member's disk and network.
constexpr int mostIncoming = 4;
constexpr std::size_t mostMoves = 64;

class Chooser {
 public:
  explicit Chooser(Plan& plan) : plan_(plan), world_(plan.world), spread_(plan) {}

  void choose() {
    for (const Shard& shard : world_.findings->shards) {
      for (const safety::Copy& copy : shard.copies) {
        const Host* from = spread_.host(copy.member);
        if (from != nullptr && plan_.isToGo(*from->member) && isFree(shard)) evacuate(shard, *from);
      }
      if (std::ssize(shard.copies) < shard.wanted && !shard.copies.empty() && isSound(shard) && isFree(shard))
        topUp(shard);
    }
    if (!isCalm()) return;
    for (const auto& [name, host] : spread_.hosts()) {
      if (host.member->filling) fill(host);
    }
    if (!world_.cluster.spec.placement.topologyZoneKey.empty()) {
      for (const Shard& shard : world_.findings->shards) evenOutZones(shard);
    }
  }

 private:
  bool isFree(const Shard& shard) const {
    return shard.replicable && plan_.status.moves.size() < mostMoves &&
           std::ranges::count(plan_.status.moves, shard.name, &api::Move::shard) == 0;
  }

  // Copies move for balance alone only while nothing else is going on.
  bool isCalm() const {
    return std::ranges::all_of(spread_.hosts(),
                               [](const auto& entry) { return entry.second.fit && !entry.second.stale; });
  }

  static bool isSound(const Shard& shard) {
    return !shard.unsettled &&
           std::ranges::count(shard.copies, safety::Sync::InSync, &safety::Copy::sync) == std::ssize(shard.copies);
  }

  void topUp(const Shard& shard) {
    plan_.waitFor(fmt::format("shard {} lacks a copy", shard.name));
    if (const Host* to = spread_.bestFor(shard, {})) begin(shard, {}, to);
  }

  void begin(const Shard& shard, const Host& from, const Host* to) {
    if (to != nullptr && to->incoming >= mostIncoming) return;
    spread_.count(plan_.status.moves.emplace_back(shard.name, from.name, to == nullptr ? "" : to->name));
  }

  void evacuate(const Shard& shard, const Host& from) {
    const auto stays = [&](const safety::Copy& copy) {
      const Host* host = spread_.host(copy.member);
      return host != nullptr && !plan_.isToGo(*host->member);
    };
    const auto staying = std::ranges::count_if(shard.copies, stays);
    const int declared = world_.findings->mover()->declaredCopies(shard.name);
    if (staying >= std::max(shard.wanted, declared)) return begin(shard, from, nullptr);
    // The successor is in the right zone, and is worth waiting for.
    const api::Member* successor = successorOf(plan_.status, *from.member);
    if (successor != nullptr && !spread_.host(successor->name)->fit && !world_.isStuck(successor->name)) return;
    if (const Host* to = spread_.bestFor(shard, from)) return begin(shard, from, to);

    const auto mayYetTakeIt = [&](const auto& entry) {
      return entry.second.stays && !world_.isStuck(entry.first) && !shard.copyOn(entry.first);
    };
    if (std::ranges::any_of(spread_.hosts(), mayYetTakeIt)) return;
    // The successor needs its predecessor's place, and gets its copy once it has that.
    const bool makesRoom = successor != nullptr && staying > 0 && declared <= world_.pools.front().size();
    if (staying >= std::max(declared, 1) || makesRoom) return begin(shard, from, nullptr);
    if (declared <= world_.pools.front().size() || std::exchange(stalled_, true)) return;
    plan_.stallOn("TooFewMembers",
                  fmt::format("{} cannot be emptied: shard {} is to have {} copies, and {} members would be left. Keep "
                              "more members, or lower its replication factor",
                              from.name, shard.name, declared, world_.pools.front().size()));
  }

  // It takes from the fullest members, until none has two copies more than it.
  void fill(const Host& to) {
    while (to.incoming < mostIncoming) {
      const Shard* best = nullptr;
      const Host* donor = nullptr;
      bool unsure = false;
      for (const Shard& shard : world_.findings->shards) {
        for (const safety::Copy& copy : shard.copies) {
          const Host* from = spread_.host(copy.member);
          if (from == nullptr || from->load < (donor == nullptr ? to.load + 2 : donor->load + 1)) continue;
          if (shard.copyOn(to.name) || !keepsApart(shard, *from, to)) continue;
          unsure = true;
          if (isSound(shard) && isFree(shard)) std::tie(best, donor) = std::pair(&shard, from);
        }
      }
      if (!unsure && to.incoming == 0) plan_.status.member(to.name)->filling = false;
      if (best == nullptr) return;
      begin(*best, *donor, &to);
    }
  }

  bool keepsApart(const Shard& shard, const Host& from, const Host& to) const {
    return spread_.crowdAt(to, shard, from) <= spread_.crowdAt(from, shard, from);
  }

  void evenOutZones(const Shard& shard) {
    for (const safety::Copy& copy : shard.copies) {
      const Host* from = spread_.host(copy.member);
      const int crowd = from == nullptr ? 0 : spread_.crowdAt(*from, shard, *from).first;
      if (crowd == 0 || !isSound(shard) || !isFree(shard)) continue;
      const Host* to = spread_.bestFor(shard, *from);
      if (to != nullptr && spread_.crowdAt(*to, shard, *from).first < crowd) begin(shard, *from, to);
    }
  }

  Plan& plan_;
  const World& world_;
  Spread spread_;
  bool stalled_ = false;
};

}  // namespace

void chooseMoves(Plan& plan) {
  if (plan.world.findings->mover() != nullptr) Chooser(plan).choose();
}

}  // namespace sw::reconcile
