#include "engines/clickhouse/schema.hpp"

#include <fmt/core.h>

#include <map>

namespace sw::clickhouse {
namespace {

// A Replicated database makes its own tables on a new replica, and a view makes its own inner table.
Task<Result<std::string>> statementFor(Host from, TableName name) {
  if (name.name.starts_with(".inner")) co_return "";
  const std::string sql =
      name.name.empty()
          ? "SHOW CREATE DATABASE " + name.sql()
          : fmt::format(
                "SELECT create_table_query AS statement FROM system.tables WHERE {} AND database NOT IN "
                "(SELECT name FROM system.databases WHERE engine NOT IN ('Ordinary', 'Atomic', 'Memory', 'Lazy'))",
                name.filter("name"));
  const auto rows = co_await from.select(sql, Host::quickly, from.dialect().showingUuids);
  if (!rows) co_return blame(from.member, rows.error());
  co_return rows->empty() ? "" : text(rows->front(), "statement");
}

}  // namespace

Task<Result<>> copySchema(Host from, Host to, std::set<TableName> missing) {
  std::map<TableName, std::string> statements;
  for (const TableName& name : missing) {
    Result<std::string> statement = co_await statementFor(from, name);
    if (!statement) co_return withoutValue(statement);
    if (!statement->empty()) statements[name] = *std::move(statement);
  }
  // One table can need another, so those that fail are tried again for as long as others succeed.
  Result<> outcome;
  for (std::size_t before = 0; !statements.empty() && std::exchange(before, statements.size()) != statements.size();) {
    for (const auto& [name, statement] : std::map(statements)) {
      if (statement.contains("[HIDDEN]")) {
        outcome =
            fail(fmt::format("{} has a secret that cannot be read, so create it on {} yourself", name.sql(), to.member),
                 Error::Kind::Rejected);
      } else if (const Result<> made = co_await to.execute(statement, 1min); !made) {
        // The server's message can quote the statement, and with it a password.
        outcome = fail(fmt::format("creating {}, {} {}", name.sql(), to.member,
                                   made.error().message.substr(0, made.error().message.find_first_of(",."))));
      } else {
        statements.erase(name);
      }
    }
  }
  co_return statements.empty() ? Result<>() : outcome;
}

}  // namespace sw::clickhouse
