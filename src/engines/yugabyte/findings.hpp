#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "engines/yugabyte/job.hpp"
#include "engines/yugabyte/spec.hpp"
#include "engines/yugabyte/universe.hpp"
#include "reconcile/http_caller.hpp"
#include "reconcile/plan.hpp"

namespace sw::yugabyte {

class UniverseFindings : public reconcile::Findings {
 public:
  explicit UniverseFindings(reconcile::HttpCaller caller)
      : caller_(caller), world_(caller.world), spec_(Spec::of(world_.cluster.rawSpec)), job_(Job::of(world_)) {}

  // survey.cpp
  Task<> survey();

  // tend.cpp
  void tend(reconcile::Plan& plan) const override;

  // The balancer would undo a single tablet's handover, so `tend` acts on the ledger instead.
  Task<Result<>> handOver(safety::MemberName /*from*/, safety::Transfer /*transfer*/) const override { co_return {}; }

 private:
  // What a server said of itself.
  struct Server {
    std::string version;
    bool leadsMasters = false;
    std::set<std::string> running;  // Tablets.
    std::map<std::string, std::int64_t> lags;
  };

  Task<Result<Json>> get(std::string member, std::string path) const;
  Task<> askServer(api::Member member);
  Task<Result<Universe>> askLeader(std::string master) const;
  safety::Shard shardOf(const Tablet& tablet, std::string name, int wanted);
  void reportMember(const api::Member& member);

  // By a resource that was created again, since no rule could stop that.
  bool isFactorLowered() const { return universe_->placement.factor > spec_.replicationFactor; }
  std::string tserverAddress(const std::string& member) const;
  const Replica* masterOn(const std::string& member) const;

  void moveLeaders(const reconcile::Plan& plan, Commands& commands) const;
  void changeMasters(reconcile::Plan& plan, Commands& commands) const;
  void changeBlacklist(const reconcile::Plan& plan, Commands& commands) const;
  bool changePlacement(reconcile::Plan& plan, Commands& commands) const;
  bool setLogins(reconcile::Plan& plan, Commands& commands, StringMap& files) const;
  void finalize(reconcile::Plan& plan, Commands& commands, StringMap& files) const;
  void noteLosses(reconcile::Plan& plan) const;

  reconcile::HttpCaller caller_;
  const reconcile::World& world_;
  Spec spec_;
  std::optional<Job> job_;
  std::map<std::string, Result<Server>> servers_;
  Result<Universe> universe_ = fail("the masters have no leader");
  std::set<std::string> unlisted_;  // Tservers that run a replica of which the masters do not know.
  bool allTabletsFound_ = true;
};

// A file that is there once clients may come in.
inline constexpr auto openedFile = "opened";

}  // namespace sw::yugabyte
