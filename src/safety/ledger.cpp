#include "safety/ledger.hpp"

#include <algorithm>
#include <utility>

namespace sw::safety {
namespace {

Entry& renew(Ledger& ledger, const Disruption& disruption, const std::string& podUid, Instant now) {
  now = std::chrono::floor<std::chrono::seconds>(now);  // As it is stored.
  auto entry = std::ranges::find(ledger.entries, disruption.member, &Entry::member);
  if (entry == ledger.entries.end()) {
    return ledger.entries.emplace_back(Entry{disruption.member, disruption.cause, podUid, now, now});
  }
  entry->cause = entry->podUid == podUid ? std::max(entry->cause, disruption.cause) : disruption.cause;
  if (entry->podUid != podUid || now - entry->renewed >= renewalInterval) entry->renewed = now;
  entry->podUid = podUid;
  return *entry;
}

bool hasHandedOver(const MemberName& member, const Survey& survey) {
  return std::ranges::all_of(survey.shardsOn(member), [&](const Shard* shard) {
    return !shard->unsettled && shard->leader() != nullptr && !shard->copyOn(member)->leader;
  });
}

}  // namespace

const Entry* Ledger::find(const MemberName& member) const {
  const auto found = std::ranges::find(entries, member, &Entry::member);
  return found == entries.end() ? nullptr : &*found;
}

const Entry* Ledger::reserving(const MemberName& target) const {
  const auto found =
      std::ranges::find_if(entries, [&](const Entry& entry) { return std::ranges::count(entry.handOverTo, target); });
  return found == entries.end() ? nullptr : &*found;
}

void Ledger::grant(const Disruption& disruption, const std::string& podUid, Instant now) {
  renew(*this, disruption, podUid, now).granted = true;
}

void Ledger::reserve(const Disruption& disruption, const std::string& podUid, std::vector<MemberName> targets,
                     Instant now) {
  std::vector<MemberName>& reserved = renew(*this, disruption, podUid, now).handOverTo;
  for (MemberName& target : targets) {
    if (std::ranges::count(reserved, target) == 0) reserved.push_back(std::move(target));
  }
}

void Ledger::remove(const MemberName& member) {
  if (std::erase_if(entries, [&](const Entry& entry) { return entry.member == member; }) > 0) ++epoch;
}

void Ledger::settle(const MemberName& member, const std::string& podUid, const Survey& survey, Instant now) {
  const Entry* entry = find(member);
  if (entry != nullptr && hasRunItsCourse(*entry, podUid, survey, now)) remove(member);
}

void Ledger::settleHandOvers(const Survey& survey) {
  for (Entry& entry : entries) {
    if (!entry.granted || entry.handOverTo.empty() || !hasHandedOver(entry.member, survey)) continue;
    entry.handOverTo.clear();
    ++epoch;
  }
}

bool hasRunItsCourse(const Entry& entry, const std::string& podUid, const Survey& survey, Instant now) {
  const bool lapsed = now - entry.renewed >= (entry.granted ? grantLifetime : handOverLifetime);
  if (entry.podUid == podUid || !entry.granted) return lapsed;
  return survey.healthy(entry.member);
}

}  // namespace sw::safety
