#include "engines/solr/election.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/url.hpp"
#include "engines/solr/findings.hpp"

namespace sw::solr {
namespace {

// A new leader waits 2.5 s for updates that are under way.
constexpr Duration electionTime = 12s;
// Solr answers with at most numRecordsToKeep, which is 100 by default.
constexpr std::size_t longestLog = 100'000;
// In one request, since each holds up the shard's updates for a moment.
constexpr std::size_t mostDeletions = 64;

}  // namespace

// Solr's bound is a quarter. A third leaves room for updates that arrive while the logs are read.
std::size_t paddingFor(std::size_t heirs, std::size_t shortest) {
  return heirs < 3 * shortest ? 0 : (heirs - 3 * shortest) / 2 + 1;
}

// The first in the election's queue leads. REBALANCELEADERS makes these same calls, but for a whole collection, by
// properties that are the user's to set.
Task<Result<>> CloudFindings::handOver(safety::MemberName from, safety::Transfer transfer) const {
  const Part& part = parts_.at(transfer.shard);
  if (Result<> evened = co_await evenOutLogs(part, transfer.to); !evened) co_return evened;
  if (Result<> calm = co_await confirmNoRecovery(*part.slice); !calm) co_return calm;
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
// Beside a short one, an heir with a long one takes itself to be behind, and is copied anew. Deleting nothing adds an
// entry to every log.
Task<Result<>> CloudFindings::evenOutLogs(const Part& part, std::string heir) const {
  std::size_t heirs = 0;
  std::size_t shortest = longestLog;
  for (const auto& [member, replica] : part.replicas) {
    if (copyOf(member, *replica).sync == safety::Sync::Down) continue;
    const Result<Json> log =
        co_await call(member, urlEncoded(replica->core) + "/get",
                      {{"distrib", "false"}, {"getVersions", std::to_string(longestLog)}}, commandTimeout);
    if (!log) co_return blame(member, log.error());
    const std::size_t length = items(*log, "versions").size();
    if (member == heir) heirs = std::max(heirs, length);
    // Another's empty log does no harm for as long as it stays empty.
    if (length > 0 || member == heir || !part.slice->readOnly) shortest = std::min(shortest, length);
  }
  const std::size_t padding = paddingFor(heirs, shortest);
  if (padding == 0) co_return {};
  const auto leader = std::ranges::find_if(part.replicas, [](const auto& entry) { return entry.second->leader; });
  if (leader == part.replicas.end()) co_return fail("the shard has no leader");
  const json::array deletions(std::min(padding, mostDeletions), json::object{{"query", "*:* -*:*"}});
  const Result<Json> written =
      co_await call(leader->first, urlEncoded(leader->second->core) + "/update", {{"update.distrib", "TOLEADER"}},
                    commandTimeout, serialize(json::object{{"delete", deletions}}));
  if (!written) co_return blame(leader->first, written.error());
  if (padding > mostDeletions) co_return fail("the update logs are not even yet");
  co_return {};
}

// A recovery that spans an election can copy an index without the latest updates, or end with its replica elected.
Task<Result<>> CloudFindings::confirmNoRecovery(const Slice& slice) const {
  const auto slices = co_await readSlices(session_, {slice.collection});
  if (!slices) co_return std::unexpected(slices.error());
  const auto now = std::ranges::find(*slices, slice.name, &Slice::name);
  if (now == slices->end()) co_return fail("the shard is gone");
  for (const Replica& replica : now->replicas) {
    if (replica.type == "PULL" || !state_->liveNodes.contains(replica.node)) continue;
    if (replica.state == "recovering" || copyOf(memberAt(replica.node), replica).sync == safety::Sync::CatchingUp) {
      co_return fail(fmt::format("{} is still recovering {}", memberAt(replica.node), replica.core));
    }
  }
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
  const auto slices = co_await readSlices(session_, {slice.collection});
  const auto isLeader = [&](const Replica& replica) {
    return replica.leader && replica.state == "active" && memberAt(replica.node) == member;
  };
  co_return slices.has_value() && std::ranges::any_of(*slices, [&](const Slice& now) {
    return now.name == slice.name && std::ranges::any_of(now.replicas, isLeader);
  });
}

}  // namespace sw::solr
