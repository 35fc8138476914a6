#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "engines/clickhouse/findings.hpp"
#include "engines/clickhouse/move.hpp"
#include "engines/clickhouse/pod.hpp"
#include "engines/clickhouse/schema.hpp"

namespace sw::clickhouse {

using reconcile::Plan;

void ClusterFindings::tend(Plan& plan) const {
  plan.keepService(world_.cluster.name, poolName, "replica", {{poolName, httpPort}, {"native", nativePort}});

  StringMap files;
  ensemble_->tend(plan, files);
  if (session_) files["clickhouse.peers"] = "the keeper serves";
  const Routes routes = wantedRoutes();
  std::set<std::string> fenced;
  for (const Server& server : servers_) {
    if (isToBeReadOnly(server)) fenced.insert(server.name());
    if (server.answers() && server.routes != routes) {
      plan.order(
          "loading the list of servers on " + server.name(),
          [&server] { return server.host.execute("SYSTEM RELOAD CONFIG", Host::quickly); }, 500ms);
    }
    if (plan.status.member(server.name()) == nullptr) continue;
    if (isNew(server)) fill(plan, server);
    if (server.member.evacuating || server.member.shard >= spec_.shards) close(plan, server);
  }
  keepMountedFiles(plan, spec_, routes, fenced, std::move(files));

  for (const auto& [index, group] : groups_) {
    const auto isGone = [&](const Server* server) { return isNew(*server) || isLost(*server); };
    const auto lost = std::ranges::find_if(
        group.servers, [&](const Server* server) { return !isNew(*server) && !world_.isExpendable(server->member); });
    if (lost != group.servers.end() && !(*lost)->member.leaving && std::ranges::all_of(group.servers, isGone)) {
      plan.stallOnLostData(fmt::format("{} has lost the last copy of shard {}", (*lost)->name(), index),
                           (*lost)->name());
    }
    if (index >= spec_.shards || group.stage != Stage::Open) dissolve(plan, index, group);
  }
  if (session_) forget(plan);
}

void ClusterFindings::fill(Plan& plan, const Server& server) const {
  api::Member& member = *plan.status.member(server.name());
  member.filling = true;
  if (!server.answers() || !member.admitted || plan.isToGo(member)) return;
  if (!server.lag) {
    member.filling = false;
    return plan.waitFor(server.name() + " is about to take traffic");
  }
  const Result<const Server*> donor = donorFor(server);
  if (!donor || *donor == nullptr) return;
  std::set<TableName> missing;
  for (const auto& [name, table] : (*donor)->tables) {
    if (!server.tables.contains(name)) missing.insert(name);
  }
  if (missing.empty()) return;
  plan.act({.name = "copying the schema to " + server.name(),
            .work = [from = (*donor)->host, to = server.host, missing] { return copySchema(from, to, missing); },
            .stallReason = "SchemaRejected",
            .outlivesPass = true});
}

// It has all the parts, and is not about to stop. To the gate, one that is closing is never healthy.
bool ClusterFindings::isAtHand(const Plan& plan, const Server& server) const {
  if (isClosing(server)) return server.answers() && !server.lag;
  return world_.survey.healthy(server.name()) && plan.status.ledger.find(server.name()) == nullptr;
}

void ClusterFindings::close(Plan& plan, const Server& server) const {
  if (const std::vector<std::string> own = soleData(server); !own.empty() && !world_.isExpendable(server.member)) {
    return plan.stallOn(
        "DataNotReplicated",
        fmt::format("{} is to go, but alone holds {}. Move or drop that, undo the edit, or give it up with {}",
                    server.name(), fmt::join(std::span(own).first(std::min<std::size_t>(own.size(), 10)), ", "),
                    plan.howToGiveUp(server.name())));
  }
  if (!server.unsentInserts.empty()) plan.waitFirstFor(server.name() + " still has unsent Distributed inserts");
  // The fence binds only new sessions, and nothing but a restart ends the old ones. That needs no ledger entry: the
  // gate does not count on a server that is closing, and grants nothing in a shard that is fenced.
  const auto& peers = groupOf(server).servers;
  const auto first = std::ranges::find_if(peers, [](const Server* peer) { return peer->fence.oldSessions; });
  const auto isWell = [&](const Server* peer) { return isNew(*peer) || isLost(*peer) || isAtHand(plan, *peer); };
  if (first != peers.end() && *first == &server && !server.fence.writing && isToBeReadOnly(server) &&
      std::ranges::all_of(peers, isWell)) {
    // One name for the shard, since a server that is shutting down looks well for a moment.
    plan.order(
        fmt::format("ending the old sessions in shard {}", server.member.shard.value_or(0)),
        [&server] { return server.host.execute("SYSTEM SHUTDOWN", Host::quickly); }, 5s);
  }
}

void ClusterFindings::dissolve(Plan& plan, int index, const Group& group) const {
  if (group.stage == Stage::Open && !group.tablesToMove.empty() &&
      spec_.onShardRemoval == Spec::OnShardRemoval::Refuse) {
    std::vector<std::string> names(std::min<std::size_t>(group.tablesToMove.size(), 10));
    std::ranges::generate(names, [table = group.tablesToMove.begin()]() mutable { return table++->sql(); });
    return plan.stallOn(
        "ShardNotEmpty",
        fmt::format("shard {} is to go, but has rows in {}. Empty them, set onShardRemoval: MoveData, or undo the edit",
                    index, fmt::join(names, ", ")));
  }
  const bool resuming = !moveUnderWay_.is_null();
  if (group.stage != Stage::Fenced || !session_ ||
      (resuming ? number(moveUnderWay_, "shard") != index : group.tablesToMove.empty()))
    return;

  Move move{*session_, index, group.tablesToMove};
  const api::Member* target = world_.cluster.status.member(text(moveUnderWay_, "target"));
  const int targetShard = target != nullptr ? *target->shard : index % spec_.shards;
  for (const auto& [shard, hosts] : {std::pair{index, &move.sources}, {targetShard, &move.targets}}) {
    if (!groups_.contains(shard)) return;
    for (const Server* server : groups_.at(shard).servers) {
      if (isNew(*server) || isLost(*server) || server->member.leaving) continue;
      if (!isAtHand(plan, *server) || (shard == index && !isFenced(*server))) return;
      hosts->push_back(server->host);
    }
    if (hosts->empty()) return;
  }
  // One name for all shards, so that one moves at a time.
  if (std::ranges::count(plan.actions, "moving partitions", &reconcile::Action::name) > 0) return;
  plan.waitFirstFor(fmt::format("moving the partitions of shard {} to shard {}", index, targetShard));
  plan.act({.name = "moving partitions",
            .work = [move] { return movePartition(move); },
            .stallReason = "MoveUncertain",
            .outlivesPass = true});
}

}  // namespace sw::clickhouse
