#pragma once

#include <string>
#include <vector>

#include "net/resp.hpp"
#include "reconcile/materials.hpp"

// The user that clients log in as. Passwords reach servers only as hashes.
namespace sw::valkey {

// For a server to start from. It always has a line for "default", which would otherwise be open to all.
std::string usersFile(const reconcile::Login& login);

// What brings a running server's users, as ACL LIST gives them, in line. Open connections stay open.
std::vector<net::Command> userCommands(const reconcile::Login& login, const std::vector<std::string>& aclList);

bool isEnabled(std::string_view user, const std::vector<std::string>& aclList);

// Why this login cannot be used; nothing if it can.
std::optional<std::string> objectionTo(const reconcile::Login& login);

}  // namespace sw::valkey
