#pragma once

#include <optional>
#include <set>
#include <vector>

#include "engines/clickhouse/host.hpp"
#include "engines/zookeeper/session.hpp"

namespace sw::clickhouse {

// The partition that is on its way, and how far it has got. Each step is written here before the next begins.
inline constexpr auto movePath = "/shardwarden/move";

struct Move {
  zookeeper::Session session;
  int shard = 0;
  std::set<TableName> tables;
  std::vector<Host> sources;  // The replicas of the shard, all fenced.
  std::vector<Host> targets;  // Those of the shard that takes its rows.
};

// Moves one partition: the one that an earlier run left unfinished, if there is one. It fails as Rejected if it cannot
// tell whether rows would be lost or doubled.
Task<Result<>> movePartition(Move move);

// A replicated table's engine clause, with another path and replica name.
std::optional<std::string> engineAt(std::string_view engine, const std::string& path);

}  // namespace sw::clickhouse
