#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "safety/gate.hpp"

namespace sw::safety {

using Names = std::vector<MemberName>;

// A cluster as the gate sees it, and the things that can happen to it.
struct Scene {
  // Shards a, b, ..., with members a0, a1, ..., b0, ... The first of each leads, and the leaders are a quorum.
  static Scene ofPrimaries(int shards, int copies);
  // One such shard, and the arbiters s0, s1, ...
  static Scene ofSentinels(int copies, int sentinels);
  // Members n0, n1, ..., which hold nothing yet.
  static Scene ofPool(int members);

  // The first holder leads.
  Shard& addShard(const std::string& name, const Names& holders);
  void addQuorum(const std::string& name, Quorum::Kind kind, int voters);
  // A further member, in sync with all that `original` holds.
  void addCopyOf(const MemberName& original, const MemberName& name);

  Member& member(const MemberName& name) { return survey.members.at(name); }
  std::string podOf(const MemberName& name) const;
  void makeEphemeral();

  void lag(const MemberName& name);      // Ready, but still loading.
  void cutOff(const MemberName& name);   // In sync, but out of its peers' reach.
  void silence(const MemberName& name);  // Ready and heard by its peers, but not by the operator.
  void crash(const MemberName& name);    // Down for Kubernetes and for its peers.
  void stop(const MemberName& name);     // Its pod is gone. The next has another UID.
  void heal(const MemberName& name);
  void promote(const MemberName& name, const std::string& shard);

  Verdict judge(const MemberName& name, Cause cause = Cause::Eviction) const;
  // Judges, and writes what is granted or reserved into the ledger.
  Verdict ask(const MemberName& name, Cause cause = Cause::Eviction);
  // Ends the entries that have run their course, and surveys again.
  void settle();

  Survey survey;
  Ledger ledger;
  Budget budget{.pool = "data"};
  Instant now;
  std::map<MemberName, int> podsGone;
};

std::ostream& operator<<(std::ostream& out, const Verdict& verdict);
std::ostream& operator<<(std::ostream& out, const Ledger& ledger);
std::ostream& operator<<(std::ostream& out, const Scene& scene);

}  // namespace sw::safety
