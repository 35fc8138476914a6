// Which replicas and shards are coming or going, and how far they have got. All of it follows from the survey alone.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engines/clickhouse/findings.hpp"
#include "reconcile/progress.hpp"

namespace sw::clickhouse {
namespace {

bool hasTables(const Server* server) {
  return std::ranges::any_of(server->tables, [](const auto& entry) { return !entry.first.name.empty(); });
}

bool replicates(const Server& server, const std::string& path) {
  return std::ranges::any_of(server.tables, [&](const auto& entry) { return entry.second.path == path; });
}

// Version 18.16 spells a host this way in the name of a folder.
std::string asFolder(const std::string& member) {
  std::string folder;
  for (const char letter : member + ".")
    folder += letter == '-' ? "%2D" : letter == '.' ? "%2E" : std::string(1, letter);
  return folder;
}

}  // namespace

// The second half covers a newcomer whose record was lost with the status.
bool ClusterFindings::isNew(const Server& server) const {
  return server.member.filling || (server.answers() && server.member.role.empty() && !server.member.evacuating &&
                                   !hasTables(&server) && std::ranges::any_of(groupOf(server).servers, hasTables));
}

bool ClusterFindings::isLost(const Server& server) const {
  return !server.answers() && hasLostVolume(world_, server.member);
}

// A replica of its own shard, or for a new shard any other server. Null if the whole cluster is new.
Result<const Server*> ClusterFindings::donorFor(const Server& newcomer) const {
  for (const bool sameShard : {true, false}) {
    const Server* silent = nullptr;
    for (const Server& other : servers_) {
      if ((other.member.shard == newcomer.member.shard) != sameShard || isNew(other)) continue;
      if (other.answers() && !other.member.leaving) return &other;
      if (!isLost(other) || !world_.isExpendable(other.member)) silent = &other;
    }
    if (silent != nullptr) return fail(fmt::format("waits for the schema from {}", silent->name()));
  }
  return nullptr;
}

// What the other replicas of its shard do not have, and will not get.
std::vector<std::string> ClusterFindings::soleData(const Server& server) const {
  std::vector<std::string> found;
  for (const auto& [name, table] : server.tables) {
    // One that is restarting to end its sessions goes on answering while it unloads its tables.
    const auto lacksIt = [&](const Server* other) {
      return other->answers() && !other->fence.oldSessions && (!isNew(*other) || !other->lag) &&
             !replicates(*other, table.path);
    };
    if (table.hasRows && (table.path.empty() || std::ranges::any_of(groupOf(server).servers, lacksIt)))
      found.push_back("table " + name.sql());
    // No fence stops it, and only a volume that outlives the pod, in a shard that stays, can show what it wrote last.
    const bool consumes = table.engine.ends_with("Queue") ||
                          std::ranges::count(split("FileLog Kafka NATS RabbitMQ", " "), table.engine) > 0;
    if (consumes && (server.member.ephemeral || server.member.shard >= spec_.shards))
      found.push_back("what it consumes through " + name.sql());
  }
  if (!server.detachedParts.empty()) found.push_back("detached " + server.detachedParts.front());
  return found;
}

// It is out of the Service and of remote_servers. Not while it has data of its own, which its user may want to drop.
// It begins to close only beside a replica that serves, and from then on the gate keeps that one up.
bool ClusterFindings::isClosing(const Server& server) const {
  const auto staysOpen = [&](const Server* other) {
    const bool serves = other->answers() && world_.cluster.status.ledger.find(other->name()) == nullptr;
    return !isNew(*other) && !other->member.evacuating && !isLost(*other) && (serves || server.member.role.empty());
  };
  return server.member.evacuating && (soleData(server).empty() || world_.isExpendable(server.member)) &&
         (server.member.leaving || isNew(server) || std::ranges::any_of(groupOf(server).servers, staysOpen));
}

bool ClusterFindings::isToBeReadOnly(const Server& server) const {
  const auto routesToIt = [&](const Server& other) {
    return std::ranges::any_of(other.routes, [&](const Route& route) { return route.members.contains(server.name()); });
  };
  if (groupOf(server).stage >= Stage::Fenced) return true;
  return isClosing(server) && (server.fence.readOnly || std::ranges::none_of(servers_, routesToIt));
}

bool ClusterFindings::isFenced(const Server& server) const {
  if (world_.isExpendable(server.member) || server.member.filling) return true;
  return server.answers() ? server.fence.holds() && server.unsentInserts.empty()
                          : isLost(server) || server.member.leaving;
}

// An insert into a Distributed table is acknowledged while it is only on the disk of the server that took it.
bool ClusterFindings::awaitsInserts(int index) const {
  const auto isForIt = [&](const std::string& path) {
    const auto names = [&](const Server* target) { return path.contains(asFolder(target->name())); };
    return path.contains(fmt::format("/shard{}_", index + 1)) || std::ranges::any_of(groups_.at(index).servers, names);
  };
  return std::ranges::any_of(servers_, [&](const Server& server) {
    if (!server.answers()) return !isFenced(server) && server.member.shard != index;
    return (std::ssize(server.routes) > index && server.routes[index].takesWrites) ||
           std::ranges::any_of(server.unsentInserts, isForIt);
  });
}

void ClusterFindings::findStage(int index, Group& group) const {
  const bool moving = !moveUnderWay_.is_null() && number(moveUnderWay_, "shard") == index;
  if (index < spec_.shards && !moving) return;
  bool hasSoleData = false;
  for (const Server* server : group.servers) {
    hasSoleData = hasSoleData || (!soleData(*server).empty() && !world_.isExpendable(server->member));
    for (const auto& [name, table] : server->tables) {
      // A table whose path has no {shard} is whole on every shard.
      const auto keepsIt = [&](const Server& other) {
        return other.member.shard < spec_.shards && replicates(other, table.path);
      };
      if (table.hasRows && !table.path.empty() && std::ranges::none_of(servers_, keepsIt))
        group.tablesToMove.insert(name);
    }
  }
  const bool refused =
      hasSoleData || (!group.tablesToMove.empty() && spec_.onShardRemoval == Spec::OnShardRemoval::Refuse);
  if (refused && !moving) return;

  const auto isLeaving = [](const Server* server) { return server->member.leaving; };
  const auto isShut = [&](const Server* server) {
    return isFenced(*server) && (server->answers() ? !server->lag || isNew(*server)
                                                   : !isLost(*server) || world_.isExpendable(server->member));
  };
  const bool gone = std::ranges::all_of(group.servers, isLeaving);
  group.stage = moving || gone || !session_ || !awaitsInserts(index) ? Stage::Fenced : Stage::Diverted;
  if (group.stage == Stage::Fenced && !moving && session_ && group.tablesToMove.empty() &&
      std::ranges::all_of(group.servers, isShut)) {
    group.stage = Stage::Empty;
  }
}

// Unsent inserts are filed under a shard's position, so shards come and go only at the end of the list.
Routes ClusterFindings::wantedRoutes() const {
  Routes routes;
  for (const auto& [index, group] : groups_) {
    Route route{.takesWrites = group.stage == Stage::Open};
    for (const bool evenIfGone : {false, true}) {
      for (const Server* server : group.servers) {
        const bool gone = isLost(*server) || server->member.leaving || isClosing(*server);
        if (!isNew(*server) && gone == evenIfGone) route.members.insert(server->name());
      }
      if (!route.members.empty()) break;
    }
    if (route.members.empty() || index != std::ssize(routes)) break;
    routes.push_back(std::move(route));
  }
  while (!routes.empty() && groups_.at(static_cast<int>(routes.size()) - 1).stage == Stage::Empty) routes.pop_back();
  return routes;
}

}  // namespace sw::clickhouse
