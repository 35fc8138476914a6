#include <fmt/core.h>

#include <algorithm>

#include "engines/clickhouse/findings.hpp"
#include "engines/clickhouse/pod.hpp"

namespace sw::clickhouse {

using safety::Sync;

ClusterFindings::ClusterFindings(const reconcile::World& world, Clock& clock)
    : world_(world), clock_(clock), spec_(Spec::of(world.cluster.rawSpec)) {}

Task<> ClusterFindings::survey(net::HttpClient& http, net::ZooKeeperClient& client) {
  bool shrinking = false;
  for (const api::Member& member : world_.cluster.status.members) {
    if (member.pool == poolName) servers_.push_back({member});
    shrinking = shrinking || !world_.wantsShardOf(member);
  }
  std::vector<Task<>> asking;
  for (Server& server : servers_) {
    groups_[server.member.shard.value_or(0)].servers.push_back(&server);
    const auto pod = world_.runningPod(server.name());
    if (!pod) {
      server.silence = pod.error();
      continue;
    }
    server.host = {&http, server.name(), (*pod)->ip, reconcile::operatorUser, world_.materials.internalPassword};
    asking.push_back(server.ask(shrinking || server.member.evacuating));
  }
  co_await all(std::move(asking));
  co_await letCatchUp();

  ensemble_ = co_await zookeeper::Ensemble::survey(client, world_, dialectOf(spec_));
  ensemble_->report(*this);
  session_ = ensemble_->session();
  co_await readRecords();
  co_await findStrays();
  if (!session_) outage = session_.error().message;

  for (Server& server : servers_) noteWhatNewcomersLack(server);
  for (auto& [index, group] : groups_) findStage(index, group);
  for (const auto& [index, group] : groups_) reportShard(index, group);
  for (const Server& server : servers_) reportMember(server);
}

Task<> ClusterFindings::letCatchUp() {
  std::map<std::string, std::int64_t> logEnds;
  for (const Server& server : servers_) {
    for (const auto& [name, table] : server.tables) {
      if (!table.path.empty()) logEnds[table.path] = std::max(logEnds[table.path], table.logEnd);
    }
  }
  std::vector<Task<>> waits;
  for (Server& server : servers_) {
    if (server.answers()) waits.push_back(server.catchUp(clock_, logEnds));
  }
  co_await all(std::move(waits));
}

// A server without tables has no row that looks bad, and a table that has only just been made has no queue yet.
void ClusterFindings::noteWhatNewcomersLack(Server& server) const {
  if (!server.answers() || !isNew(server)) return;
  const Result<const Server*> donor = donorFor(server);
  if (!donor) server.lag = donor.error().message;
  if (!donor || *donor == nullptr) return;
  for (const auto& [name, theirs] : (*donor)->tables) {
    const auto own = server.tables.find(name);
    if (own == server.tables.end()) {
      server.lag = "does not have " + name.sql() + " yet";
    } else if (!theirs.path.empty() && theirs.path == own->second.path && theirs.hasRows && !own->second.hasRows) {
      server.lag = "has no rows of " + name.sql() + " yet";
    }
  }
}

void ClusterFindings::reportShard(int index, const Group& group) {
  const auto isRouted = [&](const Server& server) { return std::ssize(server.routes) > index; };
  if (group.stage == Stage::Empty && std::ranges::none_of(servers_, isRouted)) return;
  safety::Shard shard{.name = std::to_string(index), .wanted = spec_.replicas};
  bool established = false;
  bool serves = false;
  for (const Server* server : group.servers) {
    const bool closing = isClosing(*server);
    const Sync sync = !server->answers() ? Sync::Down : server->lag || closing ? Sync::CatchingUp : Sync::InSync;
    shard.copies.push_back({.member = server->name(),
                            .sync = sync,
                            .note = server->silence ? server->silence->message
                                                    : server->lag.value_or(closing ? "is closed to clients" : "")});
    established = established || !isNew(*server);
    serves = serves || (server->answers() && !isNew(*server) && !closing);
    for (const std::string& what : soleData(*server)) {
      shards.push_back({.name = fmt::format("{}'s {}", index, what),
                        .copies = {{server->name(), Sync::InSync}},
                        .replicable = false});
    }
  }
  size += established ? 1 : 0;
  if (!serves && (established || index == 0)) outage = fmt::format("shard {} has no replica that serves", index);
  const bool isTarget = std::ranges::count(group.servers, text(moveUnderWay_, "target"), &Server::name) > 0;
  if (group.stage >= Stage::Fenced || isTarget) shard.unsettled = "is moving partitions";
  shards.push_back(std::move(shard));
}

void ClusterFindings::reportMember(const Server& server) {
  reconcile::MemberReport& report = members[server.name()];
  const auto remains = remains_.find(server.name());
  report.remembered = !session_ || remains == remains_.end() || !remains->second.left.empty() || server.answers();
  report.votes = server.answers() && (!session_ || isUnrecorded(server));
  report.fenced = isFenced(server);
  if (!server.answers()) {
    // Only the member itself knows its tables that are not replicated.
    const bool nothingToLose = isLost(server) || server.member.leaving || server.member.filling;
    report.sighting = safety::Unknown{server.silence->message, false, nothingToLose};
    return;
  }
  report.sighting = safety::Known{server.host.version, true};
  if (isNew(server) || isClosing(server) || groupOf(server).stage != Stage::Open) {
    report.role = "";
  } else if (!server.lag) {
    report.role = "replica";
  }
}

}  // namespace sw::clickhouse
