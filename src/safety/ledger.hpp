#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "safety/survey.hpp"

// The disruptions that are under way. The ledger is stored with a compare-and-swap before anything acts on it, so
// no two parties can spend the same slack.
namespace sw::safety {

using Instant = std::chrono::sys_time<std::chrono::milliseconds>;

// In rising order of finality.
enum class Cause { Eviction, Roll, Retire };

struct Disruption {
  MemberName member;
  Cause cause = Cause::Eviction;
};

struct Entry {
  MemberName member;
  Cause cause = Cause::Eviction;
  std::string podUid;  // The pod that is to go. The entry outlives it.
  Instant since;
  Instant renewed;
  bool granted = false;                // The pod may go. Until then the entry stands for a handover.
  std::vector<MemberName> handOverTo;  // Reserved along with the member.

  bool operator==(const Entry&) const = default;
};

// An entry is rewritten at most this often. So whoever acts on one has won a compare-and-swap within this time.
inline constexpr std::chrono::seconds renewalInterval{3};
// A handover is started only this soon after a renewal, which leaves it time to end before the entry lapses.
inline constexpr std::chrono::seconds handOverWindow{8};
inline constexpr std::chrono::seconds handOverLifetime{25};
inline constexpr std::chrono::seconds grantLifetime{120};

struct Ledger {
  std::vector<Entry> entries;
  std::int64_t epoch = 0;  // Rises whenever slack is given back, which outdates every survey begun before.

  const Entry* find(const MemberName& member) const;
  const Entry* reserving(const MemberName& target) const;

  void grant(const Disruption& disruption, const std::string& podUid, Instant now);
  void reserve(const Disruption& disruption, const std::string& podUid, std::vector<MemberName> targets, Instant now);
  void remove(const MemberName& member);

  // Ends what has run its course for one member. `podUid` is the pod that was surveyed, which an uncached read has
  // since shown to be there and not terminating.
  void settle(const MemberName& member, const std::string& podUid, const Survey& survey, Instant now);

  // Frees the targets of the handovers that are complete.
  void settleHandOvers(const Survey& survey);

  bool operator==(const Ledger&) const = default;
};

// Whether `settle` would end the entry, given that `podUid` is confirmed.
bool hasRunItsCourse(const Entry& entry, const std::string& podUid, const Survey& survey, Instant now);

}  // namespace sw::safety
