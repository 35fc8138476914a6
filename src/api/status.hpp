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

  bool operator==(const Member&) const = default;
};

struct Move {
  std::string shard;
  std::string from;
  std::string to;
  bool releasing = false;

  bool operator==(const Move&) const = default;
};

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

  const Member* member(const std::string& name) const;
  Member* member(const std::string& name);
  const Condition* condition(std::string_view type) const;

  bool operator==(const Status&) const = default;
};

template <>
const Shape<Status>& shape();

}  // namespace sw::api
