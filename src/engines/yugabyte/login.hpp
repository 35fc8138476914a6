#pragma once

#include "reconcile/materials.hpp"

namespace sw::yugabyte {

// The statements that give the operator and the user their logins on both APIs and close the default ones, as
// `login.sql` and `login.cql`, with their digest as `login.wanted`.
StringMap loginFiles(const reconcile::Login& login, const std::string& internalPassword);

// The operator's own role.

}  // namespace sw::yugabyte
