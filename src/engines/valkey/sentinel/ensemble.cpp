#include "engines/valkey/sentinel/ensemble.hpp"

#include <algorithm>

namespace sw::valkey {

std::vector<Command> sentinelQuestions(const std::string& primaryName) {
  return {{"SENTINEL", "CONFIG", "GET", "announce-ip"},
          {"SENTINEL", "DEBUG"},
          {"SENTINEL", "PRIMARY", primaryName},
          {"SENTINEL", "REPLICAS", primaryName},
          {"SENTINEL", "SENTINELS", primaryName}};
}

Sentinel::Sentinel(Server server) : Server(std::move(server)) {
  if (!answers()) return;
  const bool watchesNone = more.at(2).text.contains("No such");
  if (Facts::ofPairs(more.at(0)).text("announce-ip") != host || (more.at(2).items.empty() && !watchesNone)) {
    silence = Error{"is not the sentinel that answers at its address"};
    return;
  }
  readsOften = Facts::ofPairs(more.at(1)).number("INFO-PERIOD") == infoPeriodMs;
  if (!watchesNone) primary = Facts::ofPairs(more.at(2));
  replicas = recordsOf(more.at(3));
  sentinels = recordsOf(more.at(4));
}

const Facts* Sentinel::entryFor(const Server& server) const {
  for (const std::vector<Facts>* entries : {&replicas, &sentinels}) {
    const auto found =
        std::ranges::find_if(*entries, [&](const Facts& entry) { return entry.text("ip") == server.host; });
    if (found != entries->end()) return &*found;
  }
  return nullptr;
}

bool Sentinel::reaches(const Server& server) const {
  const Facts* entry = names(server) ? &*primary : entryFor(server);
  return entry != nullptr && isReached(*entry);
}

bool isReached(const Facts& entry) {
  return !entry.text("flags").contains("s_down") && !entry.text("flags").contains("disconnected");
}

Ensemble::Ensemble(std::vector<Server> allServers, std::vector<Server> allSentinels) : servers(std::move(allServers)) {
  for (Server& server : servers) {
    if (server.answers() && server.facts.text("replica-announce-ip") != server.host) {
      server.silence = Error{"is not the server that answers at its address"};
    }
  }
  sentinels.reserve(allSentinels.size());
  for (Server& sentinel : allSentinels) sentinels.emplace_back(std::move(sentinel));

  std::int64_t latest = -1;
  for (const Sentinel& sentinel : sentinels) {
    if (!isWatching(sentinel) || sentinel.primary->number("config-epoch") <= latest) continue;
    latest = sentinel.primary->number("config-epoch");
    named = withHost(sentinel.primary->text("ip"));
  }
  const auto takesWrites = [](const Server& server) { return server.answers() && server.isPrimary(); };
  if (named != nullptr && takesWrites(*named)) {
    primary = named;
  } else if (std::ranges::count_if(servers, takesWrites) == 1) {
    primary = &*std::ranges::find_if(servers, takesWrites);
  }
  failingOver =
      primary != nullptr && std::ranges::any_of(sentinels, [&](const Sentinel& sentinel) {
        return isWatching(sentinel) && (sentinel.flagsPrimary("failover_in_progress") || !sentinel.names(*primary));
      });
}

const Server* Ensemble::withHost(std::string_view host) const {
  if (const auto found = std::ranges::find(servers, host, &Server::host); found != servers.end()) return &*found;
  const auto found = std::ranges::find(sentinels, host, &Server::host);
  return found == sentinels.end() ? nullptr : &*found;
}

bool Ensemble::isWatching(const Sentinel& sentinel) const {
  return sentinel.primary && withHost(sentinel.primary->text("ip")) != nullptr;
}

}  // namespace sw::valkey
