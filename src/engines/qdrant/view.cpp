#include "engines/qdrant/view.hpp"

#include "base/text.hpp"

namespace sw::qdrant {
namespace {

PeerId idOf(const Json& value) {
  return PeerId{value.is_uint64() ? value.get_uint64() : static_cast<std::uint64_t>(number(value))};
}

}  // namespace

std::optional<View> View::parse(const Json& cluster) {
  if (at(cluster, "status") != "enabled" || !at(cluster, "peer_id").is_number()) return std::nullopt;
  const Json& raft = at(cluster, "raft_info");
  View view{.self = idOf(at(cluster, "peer_id")),
            .applied = std::max(number(raft, "commit"), std::int64_t{0}) -
                       std::max(number(raft, "pending_operations"), std::int64_t{0}),
            .votes = flag(raft, "is_voter"),
            .working = at(cluster, "consensus_thread_status", "consensus_thread_status") == "working"};
  if (const PeerId leader = idOf(at(raft, "leader")); leader != PeerId{}) view.leader = leader;
  for (const auto& [id, peer] : fields(cluster, "peers")) {
    const std::string uri = text(peer, "uri");
    const auto parts = split(uri, ":/");
    view.hosts[idOf(parseJson(id).value_or(Json()))] = parts.size() > 1 ? parts[1] : "";
  }
  return view;
}

void View::addCollection(const std::string& name, const Json& layout) {
  for (const char* list : {"local_shards", "remote_shards"}) {
    for (const Json& replica : items(layout, list)) {
      Layout& shard = shards[{name, number(replica, "shard_id")}];
      const Json& holder = at(replica, "peer_id");
      shard.states[holder.is_null() ? self : idOf(holder)] = text(replica, "state");
      shard.keyed = !at(replica, "shard_key").is_null();
      shard.inTransfer = !items(layout, "resharding_operations").empty();
    }
  }
  for (const Json& transfer : items(layout, "shard_transfers"))
    shards[{name, number(transfer, "shard_id")}].inTransfer = true;
}

}  // namespace sw::qdrant
