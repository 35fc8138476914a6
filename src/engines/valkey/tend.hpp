#pragma once

#include <vector>

#include "engines/valkey/server.hpp"

// What both kinds do about a server.
namespace sw::valkey {

// A member may be told things once it is admitted, until it is leaving.
bool isActive(const reconcile::Plan& plan, const Server& server);

// Stalls if its certificate is from an authority that the TLS Secret no longer has.
void checkTrust(reconcile::Plan& plan, const Server& server);

void keepUsers(reconcile::Plan& plan, const Caller& caller, const Server& server);

// The Service for clients, the mounted files, and the live settings and users of the servers given.
void keepServers(reconcile::Plan& plan, const Caller& caller, const LiveSettings& settings,
                 const std::vector<const Server*>& servers);

}  // namespace sw::valkey
