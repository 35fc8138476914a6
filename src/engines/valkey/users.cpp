#include "engines/valkey/users.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace sw::valkey {
namespace {

// Who may log in, and with what: "on" or "off", "nopass", and "#<hash>".
using Access = std::set<std::string>;

std::map<std::string, Access> wantedAccess(const reconcile::Login& login) {
  Access access{"on"};
  if (login.passwords.empty()) access.insert("nopass");
  for (const std::string& password : login.passwords) access.insert("#" + sha256Hex(password));
  std::map<std::string, Access> users{{"default", {"off"}}};
  users[login.usernameOr("default")] = std::move(access);
  return users;
}

Access presentAccess(std::string_view user, const std::vector<std::string>& aclList) {
  Access access;
  for (const std::string& line : aclList) {
    const std::vector<std::string_view> words = split(line, " ");
    if (words.size() < 2 || words[1] != user) continue;
    for (const std::string_view word : std::span(words).subspan(2)) {
      if (word == "on" || word == "off" || word == "nopass" || word.starts_with('#')) access.emplace(word);
    }
  }
  return access;
}

}  // namespace

std::string usersFile(const reconcile::Login& login) {
  std::string lines;
  for (const auto& [user, access] : wantedAccess(login))
    lines += fmt::format("user {} {} ~* &* +@all\n", user, fmt::join(access, " "));
  return lines;
}

std::vector<net::Command> userCommands(const reconcile::Login& login, const std::vector<std::string>& aclList) {
  std::vector<net::Command> commands;
  for (const auto& [user, access] : wantedAccess(login)) {
    if (presentAccess(user, aclList) == access) continue;
    net::Command& command =
        commands.emplace_back(net::Command{"ACL", "SETUSER", user, "resetpass", "~*", "&*", "+@all"});
    command.insert(command.end(), access.begin(), access.end());
  }
  return commands;
}

bool isEnabled(std::string_view user, const std::vector<std::string>& aclList) {
  return presentAccess(user, aclList).contains("on");
}

std::optional<std::string> objectionTo(const reconcile::Login& login) {
  const std::string& name = login.username;
  if (name == reconcile::operatorUser || name == "replication")
    return "the username " + name + " is the operator's own";
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("-_.@").contains(static_cast<char>(letter));
  };
  if (!std::ranges::all_of(name, plain)) return "a username takes only letters, digits and -_.@";
  return std::nullopt;
}

}  // namespace sw::valkey
