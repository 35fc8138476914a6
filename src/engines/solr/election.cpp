#include "engines/solr/election.hpp"

#include <algorithm>

#include "base/url.hpp"
#include "engines/solr/findings.hpp"

namespace sw::solr {
namespace {

// A new leader waits 2.5 s for updates that are under way.
constexpr Duration electionTime = 12s;
// Solr answers with at most numRecordsToKeep, which is 100 by default.
constexpr auto longestLog = "100000";

}  // namespace

// Solr's bound is a quarter. A third leaves room for updates that arrive while the logs are read.
std::size_t paddingFor(const std::vector<std::size_t>& lengths) {
  if (lengths.empty()) return 0;
  const auto [shortest, longest] = std::ranges::minmax(lengths);
  return longest < 3 * shortest ? 0 : (longest - 3 * shortest) / 2 + 1;
}

// The first in the election's queue leads. REBALANCELEADERS makes these same calls, but for a whole collection, by
// properties that are the user's to set.
Task<Result<>> CloudFindings::handOver(safety::MemberName from, safety::Transfer transfer) const {
  const Part& part = parts_.at(transfer.shard);
  if (Result<> evened = co_await evenOutLogs(part, from); !evened) co_return evened;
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

// The log of a replica that was copied whole begins with the updates since then. With an empty one it declines to lead.
// Beside a short one, a candidate with a long one takes itself to be behind, and is copied anew. Deleting nothing adds
// an entry to every log.
Task<Result<>> CloudFindings::evenOutLogs(const Part& part, std::string leader) const {
  std::vector<std::size_t> lengths;
  for (const auto& [member, replica] : part.replicas) {
    if (copyOf(member, *replica).sync == safety::Sync::Down) continue;
    const Result<Json> log = co_await call(member, urlEncoded(replica->core) + "/get",
                                           {{"distrib", "false"}, {"getVersions", longestLog}}, commandTimeout);
    if (!log) co_return blame(member, log.error());
    lengths.push_back(items(*log, "versions").size());
  }
  const json::array deletions(paddingFor(lengths), json::object{{"query", "*:* -*:*"}});
  if (deletions.empty()) co_return {};
  const Result<Json> written =
      co_await call(leader, urlEncoded(part.replicas.find(leader)->second->core) + "/update",
                    {{"update.distrib", "TOLEADER"}}, commandTimeout, serialize(json::object{{"delete", deletions}}));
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
  co_return slices.has_value() && std::ranges::any_of(*slices, [&](const Slice& now) {
    return now.name == slice.name && std::ranges::any_of(now.replicas, isLeader);
  });
}

}  // namespace sw::solr
