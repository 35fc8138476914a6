// Solr's own REPLACENODE, migrate and balance can lose documents under load. Add, hand over, then delete does not.

#include <fmt/core.h>

#include <algorithm>

#include "base/url.hpp"
#include "engines/solr/findings.hpp"
#include "engines/solr/security.hpp"

namespace sw::solr {

Task<Result<Json>> CloudFindings::call(std::string member, std::string path, StringMap parameters, Duration timeout,
                                       std::string body) const {
  const net::HttpCall request{body.empty() ? "GET" : "POST", fmt::format("/solr/{}?{}", path, queryString(parameters)),
                              "", "application/json", body};
  const auto reply = co_await caller_.send(
      member, reconcile::withLogin(request, reconcile::operatorUser, world_.materials.internalPassword), timeout);
  co_return reconcile::jsonOf(reply, "/error/msg");
}

Task<Result<>> CloudFindings::command(StringMap parameters) const {
  const auto isLive = [&](const auto& entry) { return state_->liveNodes.contains(entry.second.name); };
  const auto node = std::ranges::find_if(nodes_, isLive);
  if (node == nodes_.end()) co_return fail("no node answers");
  const Result<Json> reply = co_await call(node->first, "admin/collections", std::move(parameters), commandTimeout);
  if (!reply) co_return blame(node->first, reply.error());
  co_return {};
}

// The core's name follows from the move, so Solr refuses a second copy if this is repeated, even by a new overseer.
Task<Result<>> CloudFindings::addCopy(api::Move move) const {
  const Part& part = parts_.at(move.shard);
  if (const auto left = part.replicas.find(move.to); left != part.replicas.end()) {
    co_return co_await removeReplica(*part.slice, *left->second);
  }
  // The first replica of a shard that starts again empty would wait for ever for those with a higher term.
  if (part.slice->replicas.empty()) {
    const Result<> cleared = co_await session_.write({{zookeeper::Op::Set, termsPath(*part.slice), "{}"}});
    if (!cleared) co_return cleared;
  }
  const auto old = part.replicas.find(move.from);
  const std::string type = old == part.replicas.end() ? part.pull ? "PULL" : "NRT" : old->second->type;
  const auto index = std::to_underlying(world_.cluster.status.member(move.to)->index);
  co_return co_await command({{"action", "ADDREPLICA"},
                              {"collection", part.slice->collection},
                              {"shard", part.slice->name},
                              {"node", nodes_.at(move.to).name},
                              {"type", type},
                              {"waitForFinalState", "false"},
                              {"name", fmt::format("{}_{}_replica_{}{}", part.slice->collection, part.slice->name,
                                                   part.pull ? "mp" : "m", index)}});
}

Task<Result<>> CloudFindings::dropCopy(api::Move move) const {
  const Part& part = parts_.at(move.shard);
  co_return co_await removeReplica(*part.slice, *part.replicas.find(move.from)->second);
}

Task<Result<>> CloudFindings::removeReplica(const Slice& slice, const Replica& replica) const {
  return command({{"action", "DELETEREPLICA"},
                  {"collection", slice.collection},
                  {"shard", slice.name},
                  {"replica", replica.id},
                  {"onlyIfDown", replica.state == "down" ? "true" : "false"}});
}

}  // namespace sw::solr
