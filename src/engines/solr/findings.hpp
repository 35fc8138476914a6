#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "engines/solr/spec.hpp"
#include "engines/solr/state.hpp"
#include "engines/zookeeper/ensemble.hpp"
#include "reconcile/http_caller.hpp"

namespace sw::solr {

inline constexpr Duration commandTimeout = 20s;

// What a node said of itself.
struct Node {
  std::optional<Error> silence;
  std::string name;  // Read from the node, never worked out from the spec.
  std::string version;
  std::set<std::string> cores;
  std::set<std::string> brokenCores;
};

class CloudFindings : public reconcile::Findings, public reconcile::Mover {
 public:
  explicit CloudFindings(reconcile::HttpCaller caller);

  // survey.cpp
  Task<> survey(net::ZooKeeperClient& client);

  // tend.cpp
  void tend(reconcile::Plan& plan) const override;

  // election.cpp
  Task<Result<>> handOver(safety::MemberName from, safety::Transfer transfer) const override;

  // verbs.cpp
  const reconcile::Mover* mover() const override { return state_ ? this : nullptr; }
  int declaredCopies(const std::string& shard) const override { return parts_.at(shard).declared; }
  Task<Result<>> addCopy(api::Move move) const override;
  Task<Result<>> dropCopy(api::Move move) const override;

 private:
  // The replicas behind one of the survey's shards. A slice's PULL replicas, which cannot lead, are one of their own.
  struct Part {
    const Slice* slice = nullptr;
    std::multimap<std::string, const Replica*> replicas;  // By member.
    int declared = 0;
    bool pull = false;
  };

  Task<> askNode(std::string member);
  Task<Result<zookeeper::Session>> openSession(net::ZooKeeperClient& client);
  std::string memberAt(const std::string& node) const;
  safety::Copy copyOf(const std::string& member, const Replica& replica) const;
  void reportShard(const Slice& slice, bool pull);
  std::set<std::string> unlistedCores(const Node& node) const;
  bool stateIsComplete() const;
  void chooseWhoServes();
  void reportNode(const std::string& member, const Node& node);

  void keepSecurity(reconcile::Plan& plan, StringMap& files) const;
  void keepFences(reconcile::Plan& plan) const;
  void forget(reconcile::Plan& plan) const;

  Task<Result<Json>> call(std::string member, std::string path, StringMap parameters, Duration timeout,
                          std::string body = "") const;
  Task<Result<>> command(StringMap parameters) const;
  Task<Result<>> removeReplica(const Slice& slice, const Replica& replica) const;
  Task<Result<>> evenOutLogs(const Part& part, std::string heir) const;
  Task<Result<>> confirmNoRecovery(const Slice& slice) const;
  Task<Result<>> sendToTheBack(std::string member, const Slice& slice, const Replica& replica) const;
  Task<bool> leads(const Slice& slice, std::string member) const;

  reconcile::HttpCaller caller_;
  const reconcile::World& world_;
  Spec spec_;
  std::optional<zookeeper::Ensemble> ensemble_;
  zookeeper::Session session_;
  Result<State> state_;
  std::map<std::string, Node> nodes_;  // By member.
  StringMap membersByNode_;
  std::map<std::string, Part> parts_;
  std::set<std::string> listed_;  // The members, and strangers, that the state has replicas on.
};

}  // namespace sw::solr
