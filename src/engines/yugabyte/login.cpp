#include "engines/yugabyte/login.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "engines/yugabyte/pod.hpp"

namespace sw::yugabyte {
namespace {

std::string name(std::string_view text) { return '"' + escaped(text, "\"", '"') + '"'; }
std::string literal(std::string_view text) { return '\'' + escaped(text, "'", '\'') + '\''; }

}  // namespace

StringMap loginFiles(const reconcile::Login& login, const std::string& internalPassword) {
  if (login.passwords.empty()) return {{"login.wanted", "none"}};
  const std::string user = login.usernameOr(defaultUsername);
  // Ours comes first: should the file stop halfway, the next attempt can still log in.
  const auto roles = [&](const std::string& builtIn) {
    std::vector<std::pair<std::string, std::string>> all{{reconcile::operatorUser, internalPassword},
                                                         {user, login.password()}};
    if (user != builtIn) all.emplace_back(builtIn, internalPassword);
    return all;
  };
  std::string sql = fmt::format("\\set VERBOSITY terse\nCREATE ROLE {};\nCREATE ROLE {};\n\\set ON_ERROR_STOP on\n",
                                name(reconcile::operatorUser), name(user));
  for (const auto& [role, password] : roles("yugabyte"))
    sql += fmt::format("ALTER ROLE {} LOGIN SUPERUSER PASSWORD {};\n", name(role), literal(password));
  std::string cql;
  for (const auto& [role, password] : roles("cassandra")) {
    cql += fmt::format(
        "CREATE ROLE IF NOT EXISTS {0} WITH SUPERUSER = true AND LOGIN = true AND PASSWORD = {1};\n"
        "ALTER ROLE {0} WITH PASSWORD = {1};\n",
        name(role), literal(password));
  }
  return {{"login.wanted", sha256Hex(sql).substr(0, 16)}, {"login.sql", sql}, {"login.cql", cql}};
}

}  // namespace sw::yugabyte
