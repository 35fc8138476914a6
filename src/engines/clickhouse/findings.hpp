#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engines/clickhouse/server.hpp"
#include "engines/zookeeper/ensemble.hpp"

namespace sw::clickhouse {

class ClusterFindings : public reconcile::Findings {
 public:
  ClusterFindings(const reconcile::World& world, Clock& clock);

  // survey.cpp
  Task<> survey(net::HttpClient& http, net::ZooKeeperClient& client);

  // tend.cpp
  void tend(reconcile::Plan& plan) const override;

 private:
  // How far a shard has come on its way out.
  enum class Stage {
    Open,      // It is wanted, or cannot go.
    Diverted,  // Inserts are sent elsewhere.
    Fenced,    // And none is on its way here any more.
    Empty,
  };

  struct Group {
    std::vector<Server*> servers;
    Stage stage = Stage::Open;
    std::set<TableName> tablesToMove;
  };

  // The replicas in the ensemble of a member that is on its way out.
  struct Remains {
    std::set<std::string> recorded;  // The tables' paths, as written down before it stopped.
    std::set<std::string> left;
  };

  // survey.cpp
  Task<> letCatchUp();
  void noteWhatNewcomersLack(Server& server) const;
  void reportShard(int index, const Group& group);
  void reportMember(const Server& server);

  // removal.cpp: pure questions about what may go
  bool isNew(const Server& server) const;
  bool isLost(const Server& server) const;
  Result<const Server*> donorFor(const Server& newcomer) const;
  std::vector<std::string> soleData(const Server& server) const;
  bool isClosing(const Server& server) const;
  bool isToBeReadOnly(const Server& server) const;
  bool isFenced(const Server& server) const;
  void findStage(int index, Group& group) const;
  bool awaitsInserts(int index) const;
  Routes wantedRoutes() const;

  // tend.cpp
  void fill(reconcile::Plan& plan, const Server& server) const;
  bool isAtHand(const reconcile::Plan& plan, const Server& server) const;
  void close(reconcile::Plan& plan, const Server& server) const;
  void dissolve(reconcile::Plan& plan, int index, const Group& group) const;

  // forget.cpp
  Task<> readRecords();
  Task<> findStrays();
  void forget(reconcile::Plan& plan) const;
  bool isUnrecorded(const Server& server) const;
  Task<Result<>> removeReplica(std::string member) const;

  const Group& groupOf(const Server& server) const { return groups_.at(server.member.shard.value_or(0)); }

  const reconcile::World& world_;
  Clock& clock_;
  Spec spec_;
  std::optional<zookeeper::Ensemble> ensemble_;
  Result<zookeeper::Session> session_;
  std::vector<Server> servers_;
  std::map<int, Group> groups_;
  std::map<std::string, Remains> remains_;  // By member, also for records that have outlived theirs.
  Json moveUnderWay_;
};

}  // namespace sw::clickhouse
