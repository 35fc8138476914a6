#pragma once

#include "base/signal.hpp"
#include "engines/valkey/cluster/topology.hpp"

namespace sw::valkey {

// A ValkeyCluster's topology in the gate's terms.
class ClusterFindings : public reconcile::Findings {
 public:
  ClusterFindings(const Caller& caller, std::vector<Server> servers);

  void tend(reconcile::Plan& plan) const override;
  Task<Result<>> handOver(safety::MemberName from, safety::Transfer transfer) const override;

 private:
  reconcile::MemberReport reportOn(const ClusterNode& node) const;
  bool mayHoldData(const ShardLayout& shard) const;
  safety::Shard describe(const ShardLayout& shard) const;
  safety::Copy describe(const ClusterNode& node) const;
  bool isElectable(const ClusterNode& replica) const;
  Task<Result<>> elect(safety::MemberName primary, safety::MemberName heir) const;

  Caller caller_;
  LiveSettings settings_;
  Topology topology_;
  mutable bool electing_ = false;
  mutable Signal electionEnded_{caller_.clock()};
};

// The steps of `tend`, each in a file of its name.
void joinMembers(reconcile::Plan& plan, const Caller& caller, const Topology& topology);
void forgetMembers(reconcile::Plan& plan, const Caller& caller, const Topology& topology);
void recoverShards(reconcile::Plan& plan, const Caller& caller, const Topology& topology);
void spreadSlots(reconcile::Plan& plan, const Caller& caller, const Topology& topology);

}  // namespace sw::valkey
