#include <fmt/core.h>

#include <algorithm>

#include "base/url.hpp"
#include "engines/qdrant/findings.hpp"

namespace sw::qdrant {
namespace {

constexpr Duration askTimeout = 3s;
constexpr Duration commandTimeout = 12s;  // Qdrant waits ten seconds for consensus.

}  // namespace

int ClusterFindings::declaredCopies(const std::string& shard) const {
  const ShardId& id = shardIds_.at(shard);
  const Layout& layout = latest_->shards.at(id);
  const auto factors = factors_.find(id.collection);
  return factors == factors_.end() || layout.keyed ? static_cast<int>(layout.states.size())
                                                   : factors->second.replication;
}

// Streaming needs no spare disk on either side, as a snapshot would.
Task<Result<>> ClusterFindings::addCopy(api::Move move) const {
  const ShardId& id = shardIds_.at(move.shard);
  const std::vector<safety::Copy>& copies = std::ranges::find(shards, move.shard, &safety::Shard::name)->copies;
  const auto merit = [&](const safety::Copy& copy) { return std::pair(copy.sync, copy.member == move.from); };
  const std::optional<PeerId> source =
      copies.empty() ? std::nullopt : idOf(std::ranges::max_element(copies, {}, merit)->member);
  const std::optional<PeerId> target = idOf(move.to);
  if (!source || !target) co_return fail("its peers are not known");
  const json::object transfer{{"shard_id", id.number},
                              {"from_peer_id", std::to_underlying(*source)},
                              {"to_peer_id", std::to_underlying(*target)},
                              {"method", "stream_records"}};
  co_return co_await command("POST", fmt::format("/collections/{}/cluster", urlEncoded(id.collection)),
                             json::object{{"replicate_shard", transfer}});
}

Task<Result<>> ClusterFindings::dropCopy(api::Move move) const {
  const ShardId& id = shardIds_.at(move.shard);
  const std::optional<PeerId> holder = idOf(move.from);
  if (!holder) co_return fail("its peer is not known");
  // Qdrant keeps a shard's last replica. One that a person has given up goes with its peer, after the peer's others.
  const auto isSole = [](const safety::Shard* shard) {
    return shard->copies.size() == 1 && shard->copies[0].sync == safety::Sync::Down;
  };
  const bool givenUp = world_.cluster.hasGivenUp(move.from);
  if (givenUp && std::ranges::all_of(world_.survey.shardsOn(move.from), isSole))
    co_return co_await removePeer(*holder, true);
  const json::object replica{{"shard_id", id.number}, {"peer_id", std::to_underlying(*holder)}};
  co_return co_await command("POST", fmt::format("/collections/{}/cluster", urlEncoded(id.collection)),
                             json::object{{"drop_replica", replica}});
}

Task<Result<>> ClusterFindings::removePeer(PeerId id, bool force) const {
  return command("DELETE", fmt::format("/cluster/peer/{}?force={}", std::to_underlying(id), force), {}, nameOf(id));
}

// Through a peer that has the latest layout, since that is what it checks the command against.
Task<Result<>> ClusterFindings::command(std::string method, std::string path, Json body, std::string notThrough) const {
  const auto isFit = [&](const auto& entry) {
    const Result<View>& view = entry.second.view;
    return entry.first != notThrough && view && view->working && view->applied == latest_->applied;
  };
  const auto peer = std::ranges::find_if(peers_, isFit);
  if (peer == peers_.end()) co_return fail("no other peer is up to date");
  const Result<Json> reply = co_await call(peer->first, std::move(method), std::move(path), std::move(body));
  if (!reply) co_return blame(peer->first, reply.error());
  co_return {};
}

Task<Result<Json>> ClusterFindings::call(std::string member, std::string method, std::string path, Json body) const {
  const Duration timeout = method == "GET" ? askTimeout : commandTimeout;
  net::HttpCall request{std::move(method), std::move(path), world_.materials.internalPassword, "application/json",
                        body.is_null() ? "" : serialize(body)};
  co_return reconcile::jsonOf(co_await caller_.send(std::move(member), std::move(request), timeout), "/status/error");
}

}  // namespace sw::qdrant
