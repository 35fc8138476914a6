#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engines/valkey/server.hpp"

// What the sentinels believe, beside what the servers say of themselves. Pure.
namespace sw::valkey {

std::vector<Command> sentinelQuestions(const std::string& primaryName);

// A replica with priority 0 cannot be elected, and of the others the lowest wins.
inline constexpr int usualPriority = 100;
inline constexpr int heirsPriority = 1;

// By a sentinel, which has this entry for it.
bool isReached(const Facts& entry);

// How often a sentinel is to read the servers' INFO. At its default of ten seconds a handover would wait that long.
inline constexpr int infoPeriodMs = 1000;

struct Sentinel : Server {
  explicit Sentinel(Server server);

  std::optional<Facts> primary;  // Nothing if it watches none.
  std::vector<Facts> replicas;
  std::vector<Facts> sentinels;
  bool readsOften = false;

  bool names(const Server& server) const { return primary && primary->text("ip") == server.host; }
  bool flagsPrimary(std::string_view flag) const { return primary && primary->text("flags").contains(flag); }
  // Its entry for a replica or another sentinel.
  const Facts* entryFor(const Server& server) const;
  bool reaches(const Server& server) const;
};

class Ensemble {
 public:
  Ensemble(std::vector<Server> servers, std::vector<Server> sentinels);
  Ensemble(Ensemble&&) = delete;

  const Server* withHost(std::string_view host) const;
  // It watches a primary that is a member.
  bool isWatching(const Sentinel& sentinel) const;

  std::vector<Server> servers;
  std::vector<Sentinel> sentinels;
  const Server* named = nullptr;    // The primary, according to the sentinel with the latest configuration.
  const Server* primary = nullptr;  // The server that rightly takes writes.
  bool failingOver = false;         // Or the sentinels do not all name that server yet.
};

}  // namespace sw::valkey
