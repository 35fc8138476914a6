#include "engines/yugabyte/universe.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace sw::yugabyte {
namespace {

constexpr auto catalogId = "00000000000000000000000000000000";
constexpr int heardWithinSeconds = 3;

std::set<std::string> hostsOf(const Json& blacklist) {
  std::set<std::string> hosts;
  for (const Json& entry : items(blacklist, "hosts"))
    hosts.insert(fmt::format("{}:{}", text(entry, "host"), number(entry, "port")));
  return hosts;
}

Placement placementOf(const Json& replicas) {
  Placement placement{static_cast<int>(number(replicas, "num_replicas"))};
  for (const Json& block : items(replicas, "placement_blocks"))
    placement.least[text(block, "cloud_info", "placement_zone")] = static_cast<int>(number(block, "min_num_replicas"));
  return placement;
}

// One that cannot be reached shows no role, and counts as a voter.
Replica masterOf(const Json& entry) {
  const json::array& addresses = items(entry, "registration", "private_rpc_addresses");
  const Json& role = at(entry, "role");
  return {addresses.empty() ? "" : serverAt(text(addresses.front(), "host")),
          text(entry, "instance_id", "permanent_uuid"),
          role == "LEADER" || role == "FOLLOWER" || !at(entry, "error").is_null(), role == "LEADER"};
}

Tablet tabletOf(const Json& entry) {
  Tablet tablet{text(entry, "tablet_id")};
  for (const Json& replica : items(entry, "replicas")) {
    tablet.replicas.push_back({serverAt(text(replica, "addr")), text(replica, "server_uuid"),
                               at(replica, "type") == "VOTER", at(replica, "server_uuid") == at(entry, "leader")});
  }
  std::ranges::sort(tablet.replicas, {}, &Replica::server);
  return tablet;
}

// Most of these are served by the masters, and their tablets list no replicas.
std::set<std::string> systemTables(const Json& entities) {
  std::set<std::string> keyspaces;
  for (const Json& keyspace : items(entities, "keyspaces")) {
    const Json& name = at(keyspace, "keyspace_name");
    if (name == "system" || name == "system_auth" || name == "system_schema")
      keyspaces.insert(text(keyspace, "keyspace_id"));
  }
  std::set<std::string> tables;
  for (const Json& table : items(entities, "tables")) {
    if (keyspaces.contains(text(table, "keyspace_id"))) tables.insert(text(table, "table_id"));
  }
  return tables;
}

bool namesItsServers(const Tablet& tablet) {
  return std::ranges::none_of(tablet.replicas,
                              [](const Replica& one) { return one.server.empty() || one.uuid.empty(); });
}

}  // namespace

std::string serverAt(std::string_view address) { return std::string(address.substr(0, address.find_first_of(".:"))); }

std::map<std::string, std::int64_t> parseLags(const Json& metrics) {
  std::map<std::string, std::int64_t> lags;
  for (const Json& entity : items(metrics)) {
    for (const Json& metric : items(entity, "metrics")) {
      if (at(metric, "name") == "follower_lag_ms" && at(metric, "value").is_number())
        lags[text(entity, "id")] = number(metric, "value");
    }
  }
  return lags;
}

std::optional<Universe> Universe::parse(const Replies& replies) {
  if (!at(replies.config, "cluster_uuid").is_string() || !at(replies.entities, "tablets").is_array() ||
      !at(replies.underReplicated, "underreplicated_tablets").is_array() || !replies.tservers.is_object()) {
    return std::nullopt;
  }
  Universe universe{.catalog = {catalogId},
                    .placement = placementOf(at(replies.config, "replication_info", "live_replicas")),
                    .blacklist = hostsOf(at(replies.config, "server_blacklist")),
                    .leaderBlacklist = hostsOf(at(replies.config, "leader_blacklist"))};
  for (const Json& entry : items(replies.masters, "masters")) universe.catalog.replicas.push_back(masterOf(entry));
  std::ranges::sort(universe.catalog.replicas, {}, &Replica::server);
  if (std::ranges::count_if(universe.catalog.replicas, &Replica::leads) != 1 || !namesItsServers(universe.catalog))
    return std::nullopt;

  for (const auto& placement : fields(replies.tservers)) {
    for (const auto& [address, entry] : fields(placement.value())) {
      const Json& silence = at(entry, "time_since_hb_sec");
      universe.tservers[serverAt(address)] = {text(entry, "zone"), at(entry, "status") == "ALIVE",
                                              silence.is_number() && silence.to_number<double>() < heardWithinSeconds};
    }
  }
  std::set<std::string> lacking;
  for (const Json& entry : items(replies.underReplicated, "underreplicated_tablets"))
    lacking.insert(text(entry, "tablet_uuid"));
  const std::set<std::string> builtIn = systemTables(replies.entities);
  for (const Json& entry : items(replies.entities, "tablets")) {
    const bool homeless = at(entry, "state") != "RUNNING" || builtIn.contains(text(entry, "table_id"));
    if (at(entry, "tablet_id") == catalogId || (homeless && items(entry, "replicas").empty())) continue;
    Tablet& tablet = universe.tablets.emplace_back(tabletOf(entry));
    tablet.underReplicated = lacking.contains(tablet.id);
    if (tablet.id.empty() || !namesItsServers(tablet)) return std::nullopt;
  }
  std::ranges::sort(universe.tablets, {}, &Tablet::id);
  return universe;
}

Placement Placement::over(const std::map<std::string, int>& tserversByZone, int factor) {
  Placement placement{factor};
  // With more zones than copies, a minimum would leave the others empty.
  int left = std::ssize(tserversByZone) > factor ? 0 : factor;
  for (int round = 0; round < factor; ++round) {
    for (const auto& [zone, tservers] : tserversByZone) {
      const int more = left > 0 && round < tservers ? 1 : 0;
      placement.least[zone] += more;
      left -= more;
    }
  }
  return placement;
}

}  // namespace sw::yugabyte
