#include "reconcile/spread.hpp"

#include <tuple>

#include "reconcile/placement.hpp"
#include "reconcile/progress.hpp"

namespace sw::reconcile {

Spread::Spread(const Plan& plan) {
  const World& world = plan.world;
  for (const api::Member& member : plan.status.members) {
    if (member.pool != world.pools.front().name) continue;
    Host& host = hosts_[member.name];
    host.name = member.name;
    host.member = &member;
    host.stays = !plan.isToGo(member) && !isSuperseded(world, plan.status, member);
    const auto seen = world.survey.members.find(member.name);
    if (seen == world.survey.members.end()) continue;
    const auto* known = std::get_if<safety::Known>(&seen->second.sighting);
    const Node* node = world.nodeOf(member.name);
    host.zone = zoneOf(world, member.name);
    host.node = node == nullptr ? "" : node->name;
    host.fit = host.stays && member.admitted && known != nullptr && known->joined &&
               seen->second.presence == safety::Presence::Ready && plan.status.ledger.find(member.name) == nullptr;
    host.stale = seen->second.nodeLeaving || !isCurrent(world, member);
  }
  std::map<std::string_view, const api::Move*> moves;
  for (const api::Move& move : plan.status.moves) {
    moves[move.shard] = &move;
    count(move);
  }
  for (const safety::Shard& shard : world.findings->shards) {
    const api::Move* move = moves.contains(shard.name) ? moves.at(shard.name) : nullptr;
    if (move != nullptr && hosts_.contains(move->from)) ++hosts_.at(move->from).load;
    for (const safety::Copy& copy : shard.copies) {
      const bool counted = move != nullptr && (copy.member == move->from || copy.member == move->to);
      if (const auto host = hosts_.find(copy.member); host != hosts_.end() && !counted) ++host->second.load;
    }
  }
}

const Spread::Host* Spread::host(const std::string& name) const {
  const auto found = hosts_.find(name);
  return found == hosts_.end() ? nullptr : &found->second;
}

const Spread::Host* Spread::bestFor(const safety::Shard& shard, const Host& from) const {
  const auto drawbacks = [&](const Host& host) {
    const auto [inZone, onNode] = crowdAt(host, shard, from);
    return std::tuple(inZone, host.stale, onNode, host.member->replaces != from.name, host.load);
  };
  const Host* best = nullptr;
  for (const auto& [name, host] : hosts_) {
    if (host.fit && shard.copyOn(name) == nullptr && (best == nullptr || drawbacks(host) < drawbacks(*best)))
      best = &host;
  }
  return best;
}

std::pair<int, int> Spread::crowdAt(const Host& host, const safety::Shard& shard, const Host& from) const {
  std::pair<int, int> crowd;
  for (const safety::Copy& copy : shard.copies) {
    const Host* other = this->host(copy.member);
    if (other == nullptr || other == &from) continue;
    crowd.first += !host.zone.empty() && other->zone == host.zone;
    crowd.second += other->node == host.node;
  }
  return crowd;
}

void Spread::count(const api::Move& move) {
  if (hosts_.contains(move.from)) --hosts_.at(move.from).load;
  if (!hosts_.contains(move.to)) return;
  ++hosts_.at(move.to).load;
  ++hosts_.at(move.to).incoming;
}

}  // namespace sw::reconcile
