#include "engines/clickhouse/spec.hpp"
#include "api/rules.hpp"

#include <fmt/core.h>

namespace sw::api {

template <>
const std::vector<std::string_view>& names<clickhouse::Keeper::Type>() {
  static const std::vector<std::string_view> all{"Keeper", "ZooKeeper"};
  return all;
}

template <>
const std::vector<std::string_view>& names<clickhouse::Spec::OnShardRemoval>() {
  static const std::vector<std::string_view> all{"Refuse", "MoveData"};
  return all;
}

template <>
const Shape<clickhouse::Keeper>& shape() {
  using clickhouse::Keeper;
  static const Shape<Keeper> keeper{extend<Keeper>(
      shape<zookeeper::Spec>(),
      {{"type",
        &Keeper::type,
        "Which server coordinates replication. ClickHouse Keeper has not been run under this operator.",
        {Need::Defaulted, {}, {{"self == oldSelf", "the type cannot change, since the two share no data files"}}}}})};
  return keeper;
}

template <>
const Shape<clickhouse::Spec>& shape() {
  using clickhouse::Spec;
  static const Shape<Spec> spec{
      {{"shards", &Spec::shards, "How many shards. A new one gets the schema and no rows. The highest go first.",
        count(1, 128)},
       {"replicas", &Spec::replicas, "The copies of each shard.", count(1, 8)},
       {"keeper", &Spec::keeper, "The servers that coordinate replication.", {Need::Defaulted}},
       {"onShardRemoval",
        &Spec::onShardRemoval,
        "What becomes of a shard that is to go and has rows. Refuse keeps it. MoveData moves its partitions whole to "
        "another shard, without regard to any sharding key.",
        {Need::Defaulted}},
       {"config", &Spec::config,
        "The server's configuration, as in its XML: a list repeats an element, and a key that begins with @ is an "
        "attribute. `profiles`, `quotas` and `users` go to users.xml. A change rolls the servers.",
        nestedConfig(
            "async_load_databases:boolean http_port:integer interserver_http_credentials:object "
            "interserver_http_host:string "
            "interserver_http_port:integer keeper_server:object macros.replica:string macros.shard:string path:string "
            "remote_servers.default:object tcp_port:integer user_directories:object users_config:string "
            "zookeeper:object")}},
      {minAvailableFits("self.replicas", "self.shards * self.replicas")}};
  return spec;
}

}  // namespace sw::api

namespace sw::clickhouse {

Spec Spec::of(const Json& spec) { return api::read<Spec>(spec); }

api::Definition Spec::definition() {
  return {
      .description = "ClickHouse: shards of replicated servers, and the servers that coordinate them.",
      .ownSpec = api::schemaOf<Spec>(),
      .scaleField = "shards",
      .sizeColumns = {"shards", "replicas"},
      .rules = {{fmt::format("{0} > 24 || ({0} == 24 && {1} >= 8) || ({0} == 18 && {1} == 16 && self.spec.keeper.type "
                             "== 'ZooKeeper')",
                             api::versionPart("self.spec.version", 0), api::versionPart("self.spec.version", 1)),
                 "spec.version must be ClickHouse 24.8 or later, or 18.16 with keeper.type ZooKeeper"},
                api::versionChange("{major} * 12 + {minor} >= {ranMajor} * 12 + {ranMinor} && {major} * 12 + {minor} "
                                   "<= {ranMajor} * 12 + {ranMinor} + 12",
                                   "spec.version cannot go below the release of status.version, nor more than a year "
                                   "beyond it, since only such releases work together")}};
}

}  // namespace sw::clickhouse
