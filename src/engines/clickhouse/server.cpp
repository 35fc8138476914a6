#include "engines/clickhouse/server.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace sw::clickhouse {
namespace {

// Under steady writes a replica is always a little behind. This is how much is still "in sync".
constexpr Duration catchUpTime = 700ms;

std::string isUsers(std::string_view column) {
  return fmt::format("{} NOT IN ('', 'system', 'information_schema', 'INFORMATION_SCHEMA', '{}')", column, ownDatabase);
}

// An engine that is not listed here is taken to keep rows on the server.
bool keepsRowsElsewhere(std::string_view engine) {
  constexpr std::string_view beginnings =
      "Alias Azure Buffer DeltaLake Dictionary Distributed Executable FileLog GenerateRandom HDFS Hive Hudi Iceberg "
      "JDBC Kafka "
      "KeeperMap LiveView MaterializedView MongoDB MySQL NATS Null ODBC PostgreSQL RabbitMQ Redis S3 URL View";
  return engine == "Merge" ||
         std::ranges::any_of(split(beginnings, " "), [&](std::string_view one) { return engine.starts_with(one); });
}

}  // namespace

Task<> Server::ask(bool closely) {
  if (const Result<> asked = co_await askAll(closely); !asked) silence = asked.error();
}

// The fence comes first, so that the logs are read after the last write that it let in.
Task<Result<>> Server::askAll(bool closely) {
  const auto version = co_await host.select("SELECT version() AS version");
  if (!version || version->empty()) co_return version ? fail("gives no version") : std::unexpected(version.error());
  host.version = text(version->front(), "version");
  Result<> done;
  if (closely) done = co_await askFence();
  if (done) done = co_await askTables(closely);
  if (done && closely) done = co_await askDisk();
  if (done) done = co_await askReplication();
  if (done) done = co_await askRoutes();
  co_return done;
}

Task<Result<>> Server::askFence() {
  const Result<bool> readOnly = co_await host.isReadOnly();
  if (!readOnly || !*readOnly) co_return withoutValue(readOnly);
  const auto rows = co_await host.select(fmt::format(
      "SELECT 'writing' AS what FROM system.processes WHERE user != '{}' AND match(query, "
      "'(?i)\\\\binsert\\\\s+into\\\\b') "
      "UNION ALL SELECT 'connected' AS what FROM system.metrics WHERE metric = 'TCPConnection' AND value > 0 "
      "UNION ALL SELECT 'restarted' AS what FROM system.macros WHERE macro = 'started_fenced' AND substitution = '1'",
      reconcile::operatorUser));
  if (!rows) co_return withoutValue(rows);
  const auto has = [&](std::string_view what) {
    return std::ranges::any_of(*rows, [&](const Json& row) { return text(row, "what") == what; });
  };
  fence = {true, has("writing"), has("connected") && !has("restarted")};
  co_return {};
}

Task<Result<>> Server::askDisk() {
  const Dialect& dialect = host.dialect();
  if (!dialect.refreshDisk.empty()) {
    if (Result<> fresh = co_await host.execute(std::string(dialect.refreshDisk), Host::quickly); !fresh)
      co_return fresh;
  }
  for (const auto& [sql, paths] :
       {std::pair{dialect.detachedParts, &detachedParts}, {dialect.unsentInserts, &unsentInserts}}) {
    const auto rows = co_await host.select(std::string(sql));
    if (!rows) co_return withoutValue(rows);
    for (const Json& row : *rows) paths->push_back(text(row, "path"));
  }
  // The server sets these aside itself, when it has the same rows in another part.
  std::erase_if(detachedParts, [](const std::string& path) {
    const std::string part = path.substr(path.rfind('/') + 1);
    return std::ranges::any_of(split("ignored_ clone_ covered-by-broken_ tmp_ tmp-fetch_", " "),
                               [&](std::string_view prefix) { return part.starts_with(prefix); }) ||
           path.starts_with("system.") || path.starts_with(std::string(ownDatabase) + ".");
  });
  co_return {};
}

Task<Result<>> Server::askTables(bool closely) {
  const auto listed =
      co_await host.select(fmt::format("SELECT database, name AS table, engine FROM system.tables WHERE {} UNION ALL "
                                       "SELECT name AS database, '' AS table, engine FROM system.databases WHERE {}",
                                       isUsers("database"), isUsers("name")));
  if (!listed) co_return withoutValue(listed);
  for (const Json& row : *listed) tables[TableName::of(row)].engine = text(row, "engine");
  for (const auto& [name, table] : tables) {
    // Its rows would otherwise be written as the server stops, after the last look at it.
    if (table.engine != "Buffer" || !fence.holds()) continue;
    if (Result<> flushed = co_await host.execute("OPTIMIZE TABLE " + name.sql(), Host::quickly); !flushed)
      co_return flushed;
  }
  const auto filled =
      co_await host.select("SELECT DISTINCT database, table FROM system.parts WHERE active AND rows > 0");
  if (!filled) co_return withoutValue(filled);
  for (const Json& row : *filled) {
    if (const auto table = tables.find(TableName::of(row)); table != tables.end()) table->second.hasRows = true;
  }
  for (auto& [name, table] : tables) {
    if (name.name.empty() || table.engine.ends_with("MergeTree") || keepsRowsElsewhere(table.engine)) continue;
    table.hasRows = !closely || co_await host.count(fmt::format("SELECT 1 AS n FROM {} LIMIT 1", name.sql())) != 0;
  }
  co_return {};
}

Task<Result<>> Server::askReplication() {
  const auto rows = co_await host.select(
      "SELECT database, table, zookeeper_path, is_readonly + is_session_expired AS readonly, log_max_index, "
      "log_pointer, "
      "queue_size FROM system.replicas WHERE " +
      isUsers("database"));
  if (!rows) co_return withoutValue(rows);
  for (const Json& row : *rows) {
    Table& table = tables[TableName::of(row)];
    table.path = text(row, "zookeeper_path");
    table.readOnly = number(row, "readonly") > 0;
    table.logEnd = number(row, "log_max_index");
    table.logPointer = number(row, "log_pointer");
    table.queued = number(row, "queue_size");
  }
  co_return {};
}

Task<Result<>> Server::askRoutes() {
  const auto rows = co_await host.select(
      "SELECT shard_num, shard_weight, host_name FROM system.clusters WHERE cluster = 'default' ORDER BY shard_num");
  if (!rows) co_return withoutValue(rows);
  for (const Json& row : *rows) {
    if (number(row, "shard_num") > std::ssize(routes) || routes.empty())
      routes.push_back({.takesWrites = number(row, "shard_weight") > 0});
    const std::string name = text(row, "host_name");
    routes.back().members.insert(name.substr(0, name.find('.')));
  }
  co_return {};
}

Task<> Server::catchUp(Clock& clock, const std::map<std::string, std::int64_t>& logEnds) {
  std::optional<json::array> awaited;
  co_await clock.poll(catchUpTime, [&] { return hasCaughtUp(logEnds, awaited); });
}

// The pointer moves when an entry is queued, not when its part is here. So once it has passed the end, the parts that
// are queued at that moment are awaited, and no later ones.
Task<bool> Server::hasCaughtUp(const std::map<std::string, std::int64_t>& logEnds,
                               std::optional<json::array>& awaited) {
  const bool again = std::exchange(lag, std::nullopt).has_value();
  const Result<> asked = again && !awaited ? co_await askReplication() : Result<>();
  if (!asked) lag = asked.error().message;
  bool fetching = false;
  for (const auto& [name, table] : tables) {
    const auto end = logEnds.find(table.path);
    if (end == logEnds.end()) continue;
    if (table.readOnly) {
      lag = fmt::format("cannot write to {}, having no session with its keeper", name.sql());
      co_return true;  // Waiting would not help.
    }
    if (end->second > 0 && table.logPointer <= end->second) lag = "is behind on " + name.sql();
    fetching = fetching || table.queued > 0;
  }
  if (lag || !fetching) co_return !lag;

  const auto queued = co_await host.select(
      "SELECT database, table, node_name, new_part_name FROM system.replication_queue WHERE type IN ('GET_PART', "
      "'ATTACH_PART', 'REPLACE_RANGE') "
      "AND " +
      isUsers("database"));
  if (queued && !awaited) awaited = *queued;
  if (!queued) lag = queued.error().message;
  if (queued) {
    const auto left = std::ranges::find_first_of(*queued, *awaited);
    if (left != queued->end()) lag = "is still fetching parts of " + TableName::of(*left).sql();
  }
  co_return !lag;
}

}  // namespace sw::clickhouse
