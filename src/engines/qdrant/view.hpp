#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/json.hpp"

namespace sw::qdrant {

// It can exceed what a double, or a signed number, holds.
enum class PeerId : std::uint64_t {};

struct ShardId {
  std::string collection;
  std::int64_t number = 0;

  auto operator<=>(const ShardId&) const = default;
};

struct Layout {
  std::map<PeerId, std::string> states;
  bool keyed = false;  // It belongs to a shard key, which can have a replication factor of its own.
  bool inTransfer = false;
};

// What one peer knows.
struct View {
  // From the `result` of GET /cluster. Nothing if the peer is not in distributed mode.
  static std::optional<View> parse(const Json& cluster);
  // From the `result` of GET /collections/{name}/cluster.
  void addCollection(const std::string& name, const Json& layout);

  PeerId self{};
  std::optional<PeerId> leader;
  std::map<PeerId, std::string> hosts;
  std::int64_t applied = 0;  // How far it has got in the Raft log.
  bool votes = false;
  bool working = false;
  std::map<ShardId, Layout> shards;
};

}  // namespace sw::qdrant
