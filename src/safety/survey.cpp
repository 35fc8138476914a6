#include "safety/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace sw::safety {

const Copy* Shard::copyOn(const MemberName& member) const {
  const auto found = std::ranges::find(copies, member, &Copy::member);
  return found == copies.end() ? nullptr : &*found;
}

const Copy* Shard::leader() const {
  const auto found = std::ranges::find_if(copies, &Copy::leader);
  return found == copies.end() ? nullptr : &*found;
}

std::vector<Shard> condensed(const std::vector<Shard>& shards) {
  const auto likeness = [](const Shard& shard) {
    std::set<std::tuple<MemberName, Sync, bool, bool>> copies;
    for (const Copy& copy : shard.copies) copies.emplace(copy.member, copy.sync, copy.leader, copy.electable);
    return std::tuple(std::move(copies), shard.wanted, shard.replicable, shard.unsettled, shard.fewest, shard.derived);
  };
  std::vector<Shard> kept;
  std::map<decltype(likeness({})), std::pair<std::size_t, int>> placeAndCount;
  for (const Shard& shard : shards) {
    if (++placeAndCount.try_emplace(likeness(shard), kept.size(), 0).first->second.second == 1) kept.push_back(shard);
  }
  for (const auto& [alike, entry] : placeAndCount) {
    if (entry.second > 1) kept[entry.first].name += fmt::format(" (+{})", entry.second - 1);
  }
  return kept;
}

std::vector<const Shard*> Survey::shardsOn(const MemberName& member) const {
  std::vector<const Shard*> held;
  for (const Shard& shard : shards) {
    if (shard.copyOn(member) != nullptr) held.push_back(&shard);
  }
  return held;
}

bool Survey::leads(const MemberName& member) const {
  return std::ranges::any_of(shardsOn(member), [&](const Shard* shard) { return shard->copyOn(member)->leader; });
}

std::optional<std::string> Survey::ailment(const MemberName& name) const {
  if (auto ailment = serversAilment(name)) return ailment;
  if (members.at(name).presence != Presence::Ready) return name + " is not ready";
  return std::nullopt;
}

std::optional<std::string> Survey::serversAilment(const MemberName& name) const {
  const auto found = members.find(name);
  if (found == members.end()) return name + " is not a member";
  const Member& member = found->second;
  if (const auto* unknown = std::get_if<Unknown>(&member.sighting)) return name + " " + unknown->why;
  for (const Shard& shard : shards) {
    for (const Copy& copy : shard.copies) {
      if (copy.sync != Sync::InSync && copy.member == name) return name + " " + copy.note;
    }
  }
  if (!std::get<Known>(member.sighting).joined) return name + " is still joining";
  if (member.presence == Presence::Gone) return name + " is stopping";
  return std::nullopt;
}

}  // namespace sw::safety
