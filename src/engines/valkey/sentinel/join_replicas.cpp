#include <fmt/core.h>

#include "engines/valkey/pod.hpp"
#include "engines/valkey/sentinel/findings.hpp"
#include "engines/valkey/tend.hpp"

namespace sw::valkey {

void joinReplicas(reconcile::Plan& plan, const Caller& caller, const Ensemble& ensemble) {
  const Server& primary = *ensemble.primary;
  // Following a server wipes one's own data. A primary that only the sentinels' silence leaves undisputed won't do.
  const bool confirmed = !ensemble.failingOver && ensemble.named == &primary;
  for (const Server& server : ensemble.servers) {
    if (!isActive(plan, server)) continue;
    if (&server != &primary && confirmed && server.facts.text("master_host") != primary.host) {
      plan.act(caller.order(fmt::format("making {} a replica of {}", server.name(), primary.name()), server.name(),
                            {{"REPLICAOF", primary.host, std::to_string(serverPort)}}));
    }
    const std::int64_t priority = server.facts.number("replica-priority");
    const bool fit = &server == &primary || !server.lagBehind(primary);
    if ((priority == 0 && fit) ||
        (priority == heirsPriority && plan.status.ledger.reserving(server.name()) == nullptr)) {
      plan.act(caller.order(fmt::format("making {} electable", server.name()), server.name(),
                            {{"CONFIG", "SET", "replica-priority", std::to_string(usualPriority)}}));
    }
  }
}

}  // namespace sw::valkey
