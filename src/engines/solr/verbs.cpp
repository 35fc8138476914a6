// Solr's own REPLACENODE, migrate and balance can lose documents under load. Add, hand over, then delete does not.

#include <fmt/core.h>

#include <algorithm>

#include "base/url.hpp"
#include "engines/solr/findings.hpp"
#include "engines/solr/security.hpp"

namespace sw::solr {
namespace {

constexpr Duration commandTimeout = 20s;
// A new leader waits 2.5 s for updates that are under way.
constexpr Duration electionTime = 12s;

}  // namespace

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
    const std::string terms = fmt::format("/collections/{}/terms/{}", part.slice->collection, part.slice->name);
    if (Result<> cleared = co_await session_.write({{zookeeper::Op::Set, terms, "{}"}}); !cleared) co_return cleared;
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

// The first in the election's queue leads. REBALANCELEADERS makes these same calls, but for a whole collection, by
// properties that are the user's to set.
Task<Result<>> CloudFindings::handOver(safety::MemberName from, safety::Transfer transfer) const {
  const Part& part = parts_.at(transfer.shard);
  if (Result<> primed = co_await primeLog(part, from, transfer.to); !primed) co_return primed;
  for (const bool leader : {false, true}) {
    for (const auto& [member, replica] : part.replicas) {
      if (member == transfer.to || replica->leader != leader || !state_->liveNodes.contains(replica->node)) continue;
      if (leader && member != from) continue;
      if (Result<> sent = co_await sendToTheBack(member, *part.slice, *replica); !sent) co_return sent;
    }
  }
  if (co_await caller_.clock.poll(electionTime, [&] { return leads(*part.slice, transfer.to); })) co_return {};
  co_return fail(transfer.to + " has not taken over");
}

// A replica that was copied whole, and has seen no update since, has an empty log and declines to lead. Deleting
// nothing gives it an entry.
Task<Result<>> CloudFindings::primeLog(const Part& part, std::string leader, std::string heir) const {
  const auto path = [&](const std::string& member, std::string_view handler) {
    return fmt::format("{}/{}", urlEncoded(part.replicas.find(member)->second->core), handler);
  };
  const Result<Json> log =
      co_await call(heir, path(heir, "get"), {{"distrib", "false"}, {"getVersions", "1"}}, commandTimeout);
  if (!log) co_return blame(heir, log.error());
  if (!items(*log, "versions").empty()) co_return {};
  const Result<Json> written = co_await call(leader, path(leader, "update"), {{"update.distrib", "TOLEADER"}},
                                             commandTimeout, R"({"delete": {"query": "*:* -*:*"}})");
  if (!written) co_return blame(leader, written.error());
  co_return {};
}

Task<Result<>> CloudFindings::sendToTheBack(std::string member, const Slice& slice, const Replica& replica) const {
  const Result<Json> reply = co_await call(member, "admin/cores",
                                           {{"action", "REJOINLEADERELECTION"},
                                            {"collection", slice.collection},
                                            {"shard", slice.name},
                                            {"core", replica.core},
                                            {"core_node_name", replica.id},
                                            {"rejoinAtHead", "false"}},
                                           commandTimeout);
  if (!reply) co_return blame(member, reply.error());
  co_return {};
}

Task<bool> CloudFindings::leads(const Slice& slice, std::string member) const {
  const auto slices = co_await readCollections(session_, {slice.collection});
  const auto isLeader = [&](const Replica& replica) {
    return replica.leader && replica.state == "active" && memberAt(replica.node) == member;
  };
  co_return slices&& std::ranges::any_of(
      *slices, [&](const Slice& now) { return now.name == slice.name && std::ranges::any_of(now.replicas, isLeader); });
}

}  // namespace sw::solr
