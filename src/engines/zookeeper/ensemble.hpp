#pragma once

#include <map>
#include <optional>
#include <string>

#include "engines/zookeeper/session.hpp"
#include "reconcile/plan.hpp"

namespace sw::zookeeper {

// What sets apart the servers that speak ZooKeeper's protocol.
struct Dialect {
  std::string pool;
  std::string title;
  std::string votersPath;
  std::string voterSuffix;  // Follows the host in a voter's line.
  bool followsBeforeVoting = true;
};

const Dialect& apache();

// The lines of a list of voters, by the first label of each one's host.
StringMap votersIn(std::string_view lines);

// A pool of voters, and what they said of themselves.
class Ensemble {
 public:
  static Task<Ensemble> survey(net::ZooKeeperClient& client, const reconcile::World& world, const Dialect& dialect);

  // Adds its members and its quorum.
  void report(reconcile::Findings& findings) const;

  // Keeps its Service, closes it to strangers, and changes its voters one at a time. Adds its roster to the files.
  void tend(reconcile::Plan& plan, StringMap& files) const;

  // Through the leader. An Error says why the ensemble cannot be used.
  Result<Session> session() const;

 private:
  struct Server {
    std::optional<Error> silence;
    std::string mode;  // Empty while it is not part of a quorum.
  };

  Ensemble(const reconcile::World& world, const Dialect& dialect) : world_(&world), dialect_(&dialect) {}

  Task<> readVoters(Session leader);
  std::string lineOf(const api::Member& member) const;
  bool awaitsVote(const std::string& name) const;
  void changeVoters(reconcile::Plan& plan) const;

  const reconcile::World* world_;
  const Dialect* dialect_;
  std::map<std::string, Server> servers_;
  Result<Session> leader_ = fail("has no quorum");
  StringMap voters_;  // Without a leader, as they last were.
  bool closed_ = false;
};

}  // namespace sw::zookeeper
