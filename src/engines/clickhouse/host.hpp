#pragma once

#include <compare>
#include <string>

#include "engines/clickhouse/dialect.hpp"
#include "net/http_client.hpp"

namespace sw::clickhouse {

// Servers forward their clients' queries as this user, so a fence holds for it too.
inline constexpr auto peerUser = "sw_peer";
// The operator's own, which is never surveyed, copied or moved.
inline constexpr auto ownDatabase = "shardwarden";

std::string peerPassword(const std::string& internalPassword);

std::string identifier(std::string_view name);
std::string literal(std::string_view text);

// With an empty name, a database.
struct TableName {
  std::string database;
  std::string name;

  // From the columns `database` and `table`.
  static TableName of(const Json& row) { return {text(row, "database"), text(row, "table")}; }
  std::string sql() const {
    return name.empty() ? identifier(database) : identifier(database) + "." + identifier(name);
  }
  std::string filter(std::string_view tableColumn = "table") const;
  auto operator<=>(const TableName&) const = default;
};

// One server. It refers to no survey, so work that takes long can keep it. An Error completes "<member> ...".
struct Host {
  static constexpr Duration quickly = 3s;
  static constexpr Duration asLongAsItTakes = 24h;

  Task<Result<json::array>> select(std::string sql, Duration timeout = quickly, StringMap parameters = {}) const;
  // The column `n` of the first row.
  Task<Result<std::int64_t>> count(std::string sql, Duration timeout = quickly) const;
  Task<Result<>> execute(std::string sql, Duration timeout = asLongAsItTakes, StringMap parameters = {}) const;

  // New sessions of clients and peers cannot write.
  Task<Result<bool>> isReadOnly() const;

  const Dialect& dialect() const { return Dialect::of(version); }

  net::HttpClient* http = nullptr;
  std::string member;
  std::string ip;
  std::string user;
  std::string password;
  std::string version;

 private:
  Task<Result<std::string>> send(std::string sql, Duration timeout, StringMap parameters) const;
};

}  // namespace sw::clickhouse
