// Fetching straight into a live table can skip parts, and repeating an attach can double them. So a partition goes
// into a fresh staging table, is checked there, and becomes one part, which is then attached whole or not at all.

#include "engines/clickhouse/move.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.hpp"

namespace sw::clickhouse {
namespace {

using zookeeper::Op;

constexpr auto rowHash = "cityHash64(toString(tuple(*)))";
constexpr auto attachId = "shardwarden-attach";
constexpr std::int64_t sampleRows = 1'000'000;

// A step that fails ends the run, and the next run resumes from the record.
struct Halt : std::runtime_error {
  explicit Halt(const Error& cause) : std::runtime_error(cause.message), kind(cause.kind) {}
  Error::Kind kind;
};

template <class T>
T must(Result<T> result, const std::string& who) {
  if (!result) throw Halt({fmt::format("{} {}", who, result.error().message)});
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

class Transfer {
 public:
  explicit Transfer(const Move& move) : move_(move), source_(move.sources.front()) {}

  Task<> run() {
    if (!co_await readRecord() && !(co_await choose() && co_await readRecord())) co_return;
    if (number(record_, "shard") != move_.shard) co_return;

    table_ = TableName::of(record_);
    partition_ = text(record_, "partition");
    const auto target = std::ranges::find(move_.targets, text(record_, "target"), &Host::member);
    target_ = target == move_.targets.end() ? move_.targets.front() : *target;
    const bool resumed = step() == "attaching";
    if (step() == "staging") co_await stage();
    if (step() == "attaching") co_await attach(resumed);
    if (step() == "doubtful" && co_await isStaged()) co_await giveUp();
    if (step() != "staging") co_await release();
    co_await run(target_, fmt::format("DROP TABLE IF EXISTS {} {}", staging_.sql(), target_.dialect().dropMode));
    must(co_await move_.session.write({{Op::Delete, movePath, "", version_}}), "the record:");
  }

 private:
  Task<bool> readRecord() {
    const zookeeper::ZkReply stored = must(co_await move_.session.read({{Op::Get, movePath}}), "the record:").front();
    record_ = fields(parseJson(stored.data).value_or(Json()));
    version_ = stored.version;
    co_return stored.ok();
  }

  std::string step() const { return text(record_, "step"); }
  std::string inPartition() const { return fmt::format("startsWith(_part, {})", literal(partition_ + "_")); }
  std::string alter(const TableName& table, std::string_view verb) const {
    return fmt::format("ALTER TABLE {} {} PARTITION ID {}", table.sql(), verb, literal(partition_));
  }

  static Task<> run(const Host& host, std::string sql, StringMap parameters = {}) {
    must(co_await host.execute(std::move(sql), Host::asLongAsItTakes, std::move(parameters)), host.member);
  }
  static Task<std::int64_t> count(const Host& host, std::string sql) {
    co_return must(co_await host.count(std::move(sql), Host::asLongAsItTakes), host.member);
  }
  static Task<Json> row(const Host& host, std::string sql) {
    const json::array rows = must(co_await host.select(std::move(sql), Host::asLongAsItTakes), host.member);
    co_return rows.empty() ? Json() : rows.front();
  }
  Task<> sync(const Host& host) const {
    return run(host, fmt::format("SYSTEM SYNC REPLICA {} {}", table_.sql(), host.dialect().syncMode));
  }

  Task<> advance(std::string_view next) {
    record_.as_object()["step"] = next;
    must(co_await move_.session.write({{Op::Set, movePath, serialize(record_), version_++}}), "the record:");
  }

  Task<bool> choose() {
    for (const TableName& table : move_.tables) {
      const Json part = co_await row(
          source_, fmt::format("SELECT partition_id FROM system.parts WHERE {} AND active AND rows > 0 LIMIT 1",
                               table.filter()));
      if (part.is_null()) continue;
      const Json record{{"shard", move_.shard},
                        {"database", table.database},
                        {"table", table.name},
                        {"partition", at(part, "partition_id")},
                        {"target", move_.targets.front().member},
                        {"step", "staging"}};
      must(co_await move_.session.create(movePath, serialize(record)), "the record:");
      co_return true;
    }
    co_return false;
  }

  // Rises with every insert into the partition, and with nothing else. 0 if it is empty.
  Task<std::int64_t> lastBlock() const {
    return count(source_, fmt::format("SELECT max(max_block_number + 1) AS n FROM system.parts WHERE {} AND "
                                      "partition_id = {} AND active AND rows > 0",
                                      table_.filter(), literal(partition_)));
  }

  Task<Json> digest(const Host& host, const TableName& table) const {
    return row(host, fmt::format("SELECT count() AS n, toString(sum({})) AS checksum FROM {} WHERE {}", rowHash,
                                 table.sql(), inPartition()));
  }

  // How many rows of the table look like those of a sample of the staged ones.
  Task<std::int64_t> lookalikes(const TableName& table) const {
    return count(
        target_,
        fmt::format("SELECT count() AS n FROM {0} WHERE {1} AND {2} IN (SELECT {2} FROM {3} WHERE {2} % {4} = 0)",
                    table.sql(), inPartition(), rowHash, staging_.sql(), number(record_, "rows") / sampleRows + 1));
  }

  Task<std::int64_t> startTime() const { return count(target_, "SELECT toUInt32(now()) - uptime() AS n"); }

  Task<bool> isStaged() const {
    co_return co_await count(target_, "SELECT count() AS n FROM system.tables WHERE " + staging_.filter("name")) > 0;
  }

  // A merge that folds rows would change those that are looked for.
  Task<> setMerges(std::string verb) const {
    if (flag(record_, "foldsRows")) co_await run(target_, fmt::format("SYSTEM {} MERGES {}", verb, table_.sql()));
  }

  Task<> checkFence() const {
    for (const Host& source : move_.sources) {
      if (!must(co_await source.isReadOnly(), source.member)) throw Halt({source.member + " is no longer fenced"});
      co_await sync(source);
    }
  }

  Task<> makeStaging() {
    const Json table =
        co_await row(target_, "SELECT engine, engine_full FROM system.tables WHERE " + table_.filter("name"));
    const auto engine = engineAt(text(table, "engine_full"), "/shardwarden/staging/" + randomToken());
    if (!engine)
      throw Halt({fmt::format("{} has no replicated table {} to take the rows", target_.member, table_.sql()),
                  Error::Kind::Rejected});
    const std::string inReplicatedDatabase =
        "SELECT count() AS n FROM system.databases WHERE engine = 'Replicated' AND name = " + literal(table_.database);
    if (co_await count(target_, inReplicatedDatabase) > 0) {
      throw Halt(
          {table_.sql() +
               " is in a Replicated database, which would repeat the attach on every shard. Move its rows yourself",
           Error::Kind::Rejected});
    }
    record_.as_object()["foldsRows"] = at(table, "engine") != "ReplicatedMergeTree";
    co_await run(target_, fmt::format("CREATE DATABASE IF NOT EXISTS {}", ownDatabase));
    co_await run(target_, fmt::format("DROP TABLE IF EXISTS {} {}", staging_.sql(), target_.dialect().dropMode));
    co_await run(target_, fmt::format("CREATE TABLE {} AS {} ENGINE = {}", staging_.sql(), table_.sql(), *engine));
  }

  // Returns how many rows the partition has.
  Task<std::int64_t> copyToStaging() {
    const Json original = co_await digest(source_, table_);
    if (number(original, "n") == 0) co_return 0;
    co_await makeStaging();
    const Json replica = co_await row(source_, "SELECT zookeeper_path FROM system.replicas WHERE " + table_.filter());
    co_await run(target_, "SYSTEM STOP MERGES " + staging_.sql());
    co_await run(target_,
                 fmt::format("{} FROM {}", alter(staging_, "FETCH"), literal(text(replica, "zookeeper_path"))));
    co_await run(target_, alter(staging_, "ATTACH"));
    if (co_await digest(target_, staging_) != original)
      throw Halt({fmt::format("the copy of {} differs from the original", table_.sql())});
    co_await run(target_, "SYSTEM START MERGES " + staging_.sql());
    const std::string parts =
        fmt::format("SELECT count() AS n FROM system.parts WHERE {} AND active", staging_.filter());
    if (co_await count(target_, parts) > 1)
      co_await run(target_,
                   fmt::format("OPTIMIZE TABLE {} PARTITION ID {} FINAL", staging_.sql(), literal(partition_)));
    if (co_await count(target_, parts) > 1)
      throw Halt({fmt::format("the copy of {} has not been merged into one part", table_.sql())});

    co_return number(original, "n");
  }

  Task<> stage() {
    co_await checkFence();
    const std::int64_t block = co_await lastBlock();
    const std::int64_t rows = co_await copyToStaging();
    if (rows == 0 && block > 0)
      throw Halt(
          {fmt::format("the rows of partition {} of {} cannot be found by their parts", partition_, table_.sql()),
           Error::Kind::Rejected});
    if (rows == 0) co_return;
    json::object& record = record_.as_object();
    record["target"] = target_.member;
    record["block"] = block;
    record["rows"] = rows;
    record["started"] = co_await startTime();
    co_await setMerges("STOP");
    record["before"] = co_await lookalikes(table_);
    record["after"] = number(record_, "before") + co_await lookalikes(staging_);
    co_await advance("attaching");
  }

  // Until a person drops the staging table.
  Task<> giveUp() {
    if (step() != "doubtful") co_await advance("doubtful");
    co_await setMerges("START");
    throw Halt(
        {fmt::format(
             "it cannot be told whether partition {} of {} has arrived on {}. If it has not, insert its rows from {} "
             "yourself. Then drop that table",
             partition_, table_.sql(), target_.member, staging_.sql()),
         Error::Kind::Rejected});
  }

  // After a crash, the rows themselves say whether the attach took place.
  Task<> attach(bool resumed) {
    if (co_await count(target_, "SELECT count() AS n FROM system.processes WHERE query_id = " + literal(attachId)) >
        0) {
      throw Halt({"an earlier attach is still running"});
    }
    // The staged rows may have gone with their server. They are staged again, to have something to compare.
    if (!co_await isStaged()) co_await copyToStaging();
    const bool undisturbed =
        target_.member == text(record_, "target") && std::abs(co_await startTime() - number(record_, "started")) <= 2;
    if (!undisturbed && flag(record_, "foldsRows")) co_await giveUp();
    if (!undisturbed) co_await sync(target_);
    std::int64_t found = resumed ? co_await lookalikes(table_) : number(record_, "before");
    if (found == number(record_, "before")) {
      co_await run(target_, fmt::format("{} FROM {}", alter(table_, "ATTACH"), staging_.sql()),
                   {{"query_id", attachId}});
      found = co_await lookalikes(table_);
    }
    // An attach can succeed and add nothing, when the table has had an equal part before.
    if (found < number(record_, "after")) co_await giveUp();
    co_await advance("attached");
  }

  Task<> release() {
    co_await setMerges("START");
    for (const Host& target : move_.targets) co_await sync(target);
    co_await checkFence();
    if (co_await lastBlock() > number(record_, "block")) {
      throw Halt(
          {fmt::format(
               "partition {} of {} was written to on {} after it was copied. Copy the new rows and drop it yourself",
               partition_, table_.sql(), source_.member),
           Error::Kind::Rejected});
    }
    const Host leader = co_await leadingSource();
    co_await run(leader, alter(table_, "DROP"), {{"replication_alter_partitions_sync", "2"}});
  }

  // Another replica would pass a drop on to it, which version 18.16 does without our password.
  Task<Host> leadingSource() const {
    for (const Host& source : move_.sources) {
      if (co_await count(source, "SELECT is_leader AS n FROM system.replicas WHERE " + table_.filter()) > 0)
        co_return source;
    }
    co_return source_;
  }

  const Move& move_;
  const Host& source_;
  const TableName staging_{ownDatabase, "staging"};
  Host target_;
  Json record_;
  std::int32_t version_ = 0;
  TableName table_;
  std::string partition_;
};

}  // namespace

Task<Result<>> movePartition(Move move) try {
  co_await Transfer(move).run();
  co_return {};
} catch (const Halt& halt) {
  co_return fail(halt.what(), halt.kind);
}

std::optional<std::string> engineAt(std::string_view engine, const std::string& path) {
  std::size_t end = engine.find("('");
  if (!engine.starts_with("Replicated") || end == std::string_view::npos) return std::nullopt;
  const std::string_view name = engine.substr(0, end);
  for (int quotes = 0; quotes < 4; ++end) {
    if (end >= engine.size()) return std::nullopt;
    if (engine[end] == '\\')
      ++end;
    else if (engine[end] == '\'')
      ++quotes;
  }
  return fmt::format("{}({}, 'staging'{}", name, literal(path), engine.substr(end));
}

}  // namespace sw::clickhouse
