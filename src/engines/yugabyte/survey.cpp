#include <fmt/ranges.h>

#include <algorithm>

#include "engines/yugabyte/findings.hpp"
#include "engines/yugabyte/pod.hpp"
#include "reconcile/files.hpp"
#include "reconcile/names.hpp"

namespace sw::yugabyte {
namespace {

using safety::Sync;

constexpr Duration askTimeout = 5s;
constexpr std::int64_t mostLagMs = 2000;  // A leader's heartbeats are 500 ms apart.

int votesIn(const Tablet& tablet) { return static_cast<int>(std::ranges::count_if(tablet.replicas, &Replica::votes)); }

std::vector<std::string> votersOf(const Tablet& tablet) {
  std::vector<std::string> voters;
  for (const Replica& replica : tablet.replicas) {
    if (replica.votes) voters.push_back(replica.server);
  }
  return voters;
}

}  // namespace

Task<> UniverseFindings::survey() {
  std::vector<Task<>> asking;
  asking.reserve(world_.cluster.status.members.size());
  for (const api::Member& member : world_.cluster.status.members) asking.push_back(askServer(member));
  size = world_.sizeOf(tserverPool);
  co_await all(std::move(asking));
  const auto leader =
      std::ranges::find_if(servers_, [](const auto& entry) { return entry.second && entry.second->leadsMasters; });
  if (leader != servers_.end()) universe_ = co_await askLeader(leader->first);
  founded = universe_.has_value();
  if (spec_.replicationFactor % 2 == 0) {
    caveat = fmt::format("a replication factor of {} tolerates no more failures than {}", spec_.replicationFactor,
                         spec_.replicationFactor - 1);
  }

  if (universe_) {
    // A successor is a voter too many, and the masters of a raised factor may be long in coming.
    const int masters = std::max(votesIn(universe_->catalog), universe_->placement.factor);
    shards.push_back(shardOf(universe_->catalog, "catalog", std::min(masters, spec_.replicationFactor)));
    if (isFactorLowered()) shards.back().unsettled = "has a higher replication factor than the spec";
    quorums.push_back({.name = "the masters", .voters = votersOf(universe_->catalog)});
    std::set<std::vector<std::string>> groups;
    for (const Tablet& tablet : universe_->tablets) {
      shards.push_back(shardOf(tablet, tablet.id,
                               std::max(votesIn(tablet), tablet.underReplicated ? universe_->placement.factor : 1)));
      if (std::vector<std::string> voters = votersOf(tablet); groups.insert(voters).second)
        quorums.push_back({.name = "the replicas of tablet " + tablet.id, .voters = std::move(voters)});
    }
    shards = condensed(shards);
  } else {
    outage = universe_.error().message;
  }
  for (const api::Member& member : world_.cluster.status.members) reportMember(member);
}

Task<Result<Json>> UniverseFindings::get(std::string member, std::string path) const {
  const bool master = world_.cluster.status.member(member)->pool == masterPool;
  const auto reply = co_await caller_.send(member, {"GET", path}, askTimeout, master ? masterPool : tserverHttp);
  Result<Json> body = reconcile::jsonOf(reply, "/error");
  if (reply && !body) body.error().message += " to " + path;
  co_return body;
}

// The masters take a stopped server for alive for a minute, so each is asked itself.
Task<> UniverseFindings::askServer(api::Member member) {
  const bool master = member.pool == masterPool;
  const Result<Json> about = co_await get(member.name, "/api/v1/version");
  const Result<Json> metrics = about ? co_await get(member.name, "/metrics?metrics=follower_lag_ms") : about;
  const Result<Json> own =
      metrics ? co_await get(member.name, master ? "/api/v1/is-leader" : "/api/v1/tablets") : metrics;
  Result<Server>& server = servers_[member.name];
  if (!metrics || (!own && !master)) {
    server = std::unexpected(own.error());
  } else if (text(*about, "version_number").empty() || !metrics->is_array() || (own && !own->is_object())) {
    server = fail("does not give a full account of itself");
  } else {
    server->version = fmt::format("{}-b{}", text(*about, "version_number"), text(*about, "build_number"));
    server->lags = parseLags(*metrics);
    server->leadsMasters = master && own && at(*own, "STATUS") == "OK";
    if (master) co_return;
    for (const auto& [id, tablet] : fields(*own)) {
      if (at(tablet, "state") == "RUNNING") server->running.emplace(id);
    }
  }
}

// The blacklist is read before the tablets, so a fenced server that has none stays without.
Task<Result<Universe>> UniverseFindings::askLeader(std::string master) const {
  Universe::Replies replies;
  const std::array<std::pair<const char*, Json*>, 5> questions{
      {{"/api/v1/masters", &replies.masters},
       {"/api/v1/cluster-config", &replies.config},
       {"/api/v1/tablet-servers", &replies.tservers},
       {"/api/v1/tablet-under-replication", &replies.underReplicated},
       {"/dump-entities", &replies.entities}}};
  for (const auto& [path, into] : questions) {
    Result<Json> reply = co_await get(master, path);
    if (!reply) co_return blame(master, reply.error());
    *into = *std::move(reply);
  }
  std::optional<Universe> universe = Universe::parse(replies);
  if (!universe) co_return fail(master + " does not give a full account of the universe");
  co_return *std::move(universe);
}

safety::Shard UniverseFindings::shardOf(const Tablet& tablet, std::string name, int wanted) {
  const bool isCatalog = &tablet == &universe_->catalog;
  const int voters = votesIn(tablet);
  safety::Shard shard{.name = std::move(name), .wanted = wanted, .fewest = wanted / 2 + 1};
  for (const Replica& replica : tablet.replicas) {
    safety::Copy& copy = shard.copies.emplace_back(replica.server);
    copy.note = "does not answer";
    const auto server = servers_.find(replica.server);
    if (server == servers_.end() || !server->second) continue;
    const Server& own = *server->second;
    const bool runs = isCatalog || own.running.contains(tablet.id);
    const auto lag = own.lags.find(tablet.id);
    copy.leader = replica.leads && runs;
    const bool keepsUp = copy.leader || (lag != own.lags.end() && lag->second <= mostLagMs);
    copy.sync = runs && replica.votes && keepsUp ? Sync::InSync : Sync::CatchingUp;
    copy.note = "is still catching up with shard " + shard.name;
    if (!replica.votes) shard.unsettled = "is getting a replica on " + replica.server;
  }
  // A master that has just taken the lead learns of the replicas only as their servers report.
  for (const auto& [member, server] : servers_) {
    if (server && server->running.contains(tablet.id) && !shard.copyOn(member)) unlisted_.insert(member);
  }
  allTabletsFound_ = allTabletsFound_ && voters > 0;
  if (shard.leader() == nullptr || 2 * std::ranges::count(shard.copies, Sync::InSync, &safety::Copy::sync) <= voters)
    outage = fmt::format("shard {} has no leader with a majority", shard.name);
  return shard;
}

void UniverseFindings::reportMember(const api::Member& member) {
  const Result<Server>& server = servers_.at(member.name);
  reconcile::MemberReport& report = members[member.name];
  const bool master = member.pool == masterPool;
  if (!master) report.fenced = false;
  if (!universe_) {
    report.votes = master;
    report.sighting = server ? safety::Unknown{"cannot be vouched for: " + universe_.error().message}
                             : safety::Unknown{server.error().message, false};
    return;
  }

  const auto listed = universe_->tservers.find(member.name);
  const Tserver tserver = listed == universe_->tservers.end() ? Tserver{} : listed->second;
  const Replica* seat = masterOn(member.name);
  const bool joined = master ? seat != nullptr && seat->votes : tserver.alive;
  report.votes = seat != nullptr;
  report.remembered =
      std::ranges::any_of(shards, [&](const safety::Shard& shard) { return shard.copyOn(member.name); });
  if (!master) {
    // A Job that is still to run may lift the blacklist.
    const std::string address = tserverAddress(member.name);
    report.fenced =
        universe_->blacklist.contains(address) && !(job_ && job_->mayYet("change_blacklist REMOVE " + address));
  }
  if (!server) {
    report.sighting = safety::Unknown{server.error().message, tserver.heard, master || allTabletsFound_};
  } else if (unlisted_.contains(member.name)) {
    report.sighting = safety::Unknown{"does not agree with the masters yet"};
  } else {
    report.sighting = safety::Known{server->version, joined};
  }
  if (master && seat != nullptr) report.role = seat->leads ? "primary" : "replica";
  if (!master && server && joined && reconcile::mountedFile(world_, openedFile)) report.role = "replica";
}

std::string UniverseFindings::tserverAddress(const std::string& member) const {
  return fmt::format("{}:{}", reconcile::memberHost(world_.cluster, member), tserverRpcPort);
}

const Replica* UniverseFindings::masterOn(const std::string& member) const {
  const auto found = std::ranges::find(universe_->catalog.replicas, member, &Replica::server);
  return found == universe_->catalog.replicas.end() ? nullptr : &*found;
}

}  // namespace sw::yugabyte
