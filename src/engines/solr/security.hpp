#pragma once

#include <optional>
#include <string>

#include "base/json.hpp"
#include "reconcile/materials.hpp"

namespace sw::solr {

// Why Solr cannot have this login.
std::optional<std::string> objectionTo(const reconcile::Login& login);

// security.json with our two users as they should be. The users and rules that others have added stay.
Json securityFor(const Json& present, const reconcile::Login& login, const std::string& internalPassword);

}  // namespace sw::solr
