#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What the running servers say about themselves, in words that mean the same for every engine.
namespace sw::safety {

using MemberName = std::string;

struct Known {
  std::string version;
  bool joined = false;  // It has taken its place among its peers.
};

// Counts as down when others are judged, and as holding data when it is judged itself.
struct Unknown {
  std::string why;            // Completes "<member> ...".
  bool seenByPeers = true;    // A peer still hears from it.
  bool accountedFor = false;  // Its peers prove that it holds nothing beyond the copies listed for it.
};

using Sighting = std::variant<Unknown, Known>;

// The member's pod. A terminating pod is gone.
enum class Presence { Gone, Unready, Ready };

struct Member {
  std::string pool;
  Sighting sighting;
  Presence presence = Presence::Gone;
  bool durable = true;       // Its data outlives its pod.
  bool admitted = true;      // False is the record that it never joined.
  bool expendable = false;   // The user has given up its data.
  bool nodeLeaving = false;  // Its node is cordoned, or tainted for removal.
  bool unfenced =
      false;  // New data can reach it that no handover would move: a new shard, or a write without a leader.
};

enum class Sync { Down, CatchingUp, InSync };

struct Copy {
  MemberName member;  // Or an identity that matches no member.
  Sync sync = Sync::Down;
  bool leader = false;
  bool electable = true;  // It reaches everyone whose vote it would need.
  std::string note;       // Why it is not in sync. Completes "<member> ...".
};

struct Shard {
  std::string name;
  std::vector<Copy> copies;
  int wanted = 1;                        // How many copies it should have.
  bool replicable = true;                // The engine can give it another copy.
  std::optional<std::string> unsettled;  // A change under way that must end first. Completes "shard <name> ...".
  int fewest = 1;                        // With fewer copies in sync it takes no writes.
  bool derived = false;                  // It can be made again from another shard.

  const Copy* copyOn(const MemberName& member) const;
  const Copy* leader() const;
};

// Keeps the first of the shards that the gate cannot tell apart, with their number in its name: "books/3 (+12)".
std::vector<Shard> condensed(const std::vector<Shard>& shards);

struct Quorum {
  enum class Kind {
    Fixed,     // Its voters are members of one pool.
    Arbiters,  // As Fixed, and they carry out handovers.
    Leaders,   // The shards' leaders vote, so a handover passes the vote on.
  };

  std::string name;
  Kind kind = Kind::Fixed;
  std::vector<MemberName> voters;

  int majority() const { return static_cast<int>(voters.size()) / 2 + 1; }
  bool operator==(const Quorum&) const = default;
};

struct Survey {
  std::map<MemberName, Member> members;
  std::vector<Shard> shards;
  std::vector<Quorum> quorums;
  std::int64_t ledgerEpoch = 0;  // Read before the first server was asked.

  std::vector<const Shard*> shardsOn(const MemberName& member) const;
  bool leads(const MemberName& member) const;

  // Why the member is not ready, joined and in sync, as a sentence without a full stop; nothing if it is.
  std::optional<std::string> ailment(const MemberName& member) const;
  // The same by the server's word alone, whatever else in its pod may be failing.
  std::optional<std::string> serversAilment(const MemberName& member) const;
  bool healthy(const MemberName& member) const { return !ailment(member); }
};

}  // namespace sw::safety
