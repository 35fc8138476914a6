#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/shape.hpp"
#include "safety/ledger.hpp"

// The status is both a report and the operator's memory. What each field means is in status.cpp.
namespace sw::api {

struct Member {
  enum class State { Pending, Joining, InSync, CatchingUp, Down, Unknown, Retiring };

  std::string name;
  std::string pool;
  NodeIndex index{};
  std::optional<int> shard;
  std::string role;
  std::string node;
  State state = State::Pending;
  bool ephemeral = false;
  bool admitted = false;
  bool displaced = false;
  bool leaving = false;
  std::string replaces;
  bool evacuating = false;
  bool filling = false;
  bool unaccounted = false;

  bool operator==(const Member&) const = default;
};

struct Move {
  std::string shard;
  std::string from;
  std::string to;
  bool releasing = false;

  bool operator==(const Move&) const = default;
};

// As the last survey found it, for the command line.
struct Shard {
  std::string name;
  std::string leader;
  std::vector<std::string> inSync;
  std::vector<std::string> catchingUp;
  std::vector<std::string> down;
  std::vector<std::string> unelectable;
  int wanted = 1;
  int fewest = 1;
  std::string unsettled;
  bool replicable = true;
  bool derived = false;

  static Shard of(const safety::Shard& shard);
  safety::Shard surveyed() const;
  bool operator==(const Shard&) const = default;
};

// Keeps the resource well within the size that etcd takes.
inline constexpr std::size_t mostShardsShown = 1000;

struct Condition {
  std::string type;
  std::string status;
  std::string reason;
  std::string message;
  std::int64_t observedGeneration = 0;
  Time lastTransitionTime;

  bool operator==(const Condition&) const = default;
};

struct Status {
  std::int64_t observedGeneration = 0;
  std::vector<Condition> conditions;
  std::string version;
  std::string finalizedVersion;
  int size = 0;
  std::string selector;
  std::string inSync;
  bool founded = false;
  std::vector<Member> members;
  std::vector<NodeIndex> availableNodeIndexes;
  std::vector<NodeIndex> deleteInProgressNodeIndexes;
  std::map<std::string, NodeIndex> nextNodeIndexes;
  safety::Ledger ledger;
  std::vector<Move> moves;
  std::vector<Shard> shards;
  int shardsOmitted = 0;
  std::vector<safety::Quorum> quorums;

  const Member* member(const std::string& name) const;
  Member* member(const std::string& name);
  const Condition* condition(std::string_view type) const;

  bool operator==(const Status&) const = default;
};

template <>
const std::vector<std::string_view>& names<Member::State>();
template <>
const std::vector<std::string_view>& names<safety::Cause>();
template <>
const Shape<Status>& shape();

}  // namespace sw::api
