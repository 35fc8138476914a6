#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json.hpp"

// What the servers' HTTP endpoints say. A server is named after the first label of its host, which is its pod's name.
namespace sw::yugabyte {

struct Replica {
  std::string server;
  std::string uuid;
  bool votes = false;
  bool leads = false;
};

struct Tablet {
  std::string id;
  std::vector<Replica> replicas;
  bool underReplicated = false;
};

struct Tserver {
  std::string zone;
  bool alive = false;  // So the balancer thinks, for a minute after it has stopped.
  bool heard = false;  // In the last few seconds.
};

struct Placement {
  int factor = 0;                    // Zero until it has been set.
  std::map<std::string, int> least;  // By zone.

  // Spreads the copies as evenly as the zones' tservers allow.
  static Placement over(const std::map<std::string, int>& tserversByZone, int factor);
  bool operator==(const Placement&) const = default;
};

struct Universe {
  // As the leading master gave them.
  struct Replies {
    Json masters;
    Json config;
    Json tservers;
    Json underReplicated;
    Json entities;
  };

  Tablet catalog;  // Its replicas are the masters.
  std::vector<Tablet> tablets;
  std::map<std::string, Tserver> tservers;
  Placement placement;
  std::set<std::string> blacklist;  // Each as host:port.
  std::set<std::string> leaderBlacklist;

  // Nothing if a reply lacks what it must have.
  static std::optional<Universe> parse(const Replies& replies);
};

// From /metrics: by tablet, the milliseconds since this server's replica last took a message from its leader.
std::map<std::string, std::int64_t> parseLags(const Json& metrics);

// The first label of a host.
std::string serverAt(std::string_view address);

}  // namespace sw::yugabyte
