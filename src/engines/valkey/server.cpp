#include "engines/valkey/server.hpp"

#include <algorithm>

#include "engines/valkey/pod.hpp"
#include "reconcile/names.hpp"

namespace sw::valkey {
namespace {

// Under steady writes a replica is always a little behind. This is how much is still "in sync".
constexpr Duration catchUpTime = 300ms;

Task<> letCatchUp(Caller caller, Server& replica, std::int64_t position) {
  const auto reached = [&](const Reply& info) {
    Facts facts;
    facts.addInfo(info.text);
    if (facts.text("master_replid") == replica.facts.text("master_replid"))
      replica.offset = facts.number("slave_repl_offset");
    return replica.offset >= position;
  };
  std::ignore = co_await caller.await(replica.name(), {"INFO", "replication"}, reached, catchUpTime, "");
}

bool sharesStream(const Server& replica, const Server& primary) {
  return primary.isPrimary() && !replica.isPrimary() && replica.isLinked() &&
         replica.facts.text("master_replid") == primary.facts.text("master_replid");
}

std::vector<Command> questions() {
  // The section "server" can quote the user's settings, so it comes last and overrides nothing.
  return {{"INFO", "replication", "persistence", "keyspace"},
          {"INFO", "server"},
          {"ACL", "LIST"},
          {"CONFIG", "GET", stampSetting, "cluster-node-timeout", "min-replicas-to-write", "replica-priority",
           "replica-announce-ip"}};
}

}  // namespace

void Server::hear(Result<std::vector<Reply>> replies) {
  if (!replies) {
    silence = replies.error();
    return;
  }
  facts.addPairs(replies->at(3));
  facts.addInfo(replies->at(0).text);
  facts.addInfo(replies->at(1).text);
  users = textsOf(replies->at(2));
  offset = facts.number(isPrimary() ? "master_repl_offset" : "slave_repl_offset");
  more.assign(std::make_move_iterator(replies->begin() + 4), std::make_move_iterator(replies->end()));
  const bool complete = facts.has("valkey_version") && !users.empty() &&
                        (member.pool == sentinelPool || (facts.has("role") && facts.has(stampSetting)));
  if (!complete) silence = Error{"does not give a full account of itself"};
}

bool Server::hasLiveData() const {
  return answers() && !isPrimary() && !isLoading() &&
         (isLinked() || facts.number("master_link_down_since_seconds") >= 0);
}

// Being connected is not enough: a link is up while data is still missing.
std::optional<std::string> Server::lagBehind(const Server& primary) const {
  if (isLoading()) return "is still loading";
  if (facts.number("master_sync_in_progress") != 0) return "is still syncing";
  if (!sharesStream(*this, primary)) return "is not yet replicating from " + primary.name();
  if (offset < primary.offset) return "is behind " + primary.name();
  return std::nullopt;
}

Task<std::vector<Server>> askPool(Caller caller, std::string pool, std::vector<Command> ownQuestions) {
  const reconcile::World& world = caller.world();
  std::vector<Command> commands = questions();
  commands.insert(commands.end(), ownQuestions.begin(), ownQuestions.end());
  std::vector<Server> servers;
  std::vector<Task<Result<std::vector<Reply>>>> calls;
  for (const api::Member& member : world.cluster.status.members) {
    if (member.pool != pool) continue;
    const reconcile::Pod* pod = world.livePod(member.name);
    servers.push_back({member, reconcile::memberHost(world.cluster, member.name), pod == nullptr ? "" : pod->ip});
    calls.push_back(caller.ask(member.name, commands));
  }
  auto replies = co_await all(std::move(calls));
  for (std::size_t i = 0; i < servers.size(); ++i) servers[i].hear(std::move(replies[i]));

  std::vector<Task<>> secondLooks;
  for (Server& replica : servers) {
    const auto primary =
        std::ranges::find_if(servers, [&](const Server& other) { return sharesStream(replica, other); });
    if (primary != servers.end() && replica.offset < primary->offset)
      secondLooks.push_back(letCatchUp(caller, replica, primary->offset));
  }
  co_await all(std::move(secondLooks));
  co_return servers;
}

}  // namespace sw::valkey
