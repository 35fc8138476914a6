#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "reconcile/world.hpp"

namespace sw::reconcile {

using EngineCall = std::function<Task<Result<>>()>;

// One step. It is safe to repeat, and runs only after the plan's status has been stored.
struct Action {
  std::string name;  // As in "creating Pod db-data-n0". The same step has the same name in every plan.
  std::variant<kube::Request, EngineCall> work;
  std::string stallReason = "Rejected";  // Should it be rejected for good.
  Duration cooldown{};                   // Its effect may take this long to show.
  bool outlivesPass = false;  // It may take hours, so later passes do not wait. It must not refer to the world.
  bool claimsName = false;    // It must not touch an object of that name that is someone else's.
};

struct Stall {
  std::string reason;
  std::string message;  // The member, the cause and the way out.
};

struct Notice {
  bool warning = false;
  std::string reason;
  std::string message;
};

// How an action went when it last ran.
struct Attempt {
  std::optional<std::string> failure;
  std::optional<Stall> stall;
  Time notBefore;
  Backoff backoff{100ms, 10s};
};
using Attempts = std::map<std::string, Attempt>;

// What to write and do next. The steps in steps.hpp and the engine fill it in.
class Plan {
 public:
  Plan(const World& world, const Attempts& attempts)
      : world(world), status(world.cluster.status), attempts_(attempts) {}

  void act(Action action);
  void request(std::string name, kube::Verb verb, const kube::Resource& resource, const std::string& object, Json body);
  void remove(const kube::Resource& resource, const Meta& object);

  bool isToGo(const api::Member& member) const { return member.leaving || unwanted.contains(member.name); }

  // Plans a call to the engine, which the cluster is not Ready without.
  void order(const std::string& name, EngineCall call, Duration cooldown = {});

  // Makes a child of the cluster match `body`, which holds all but its type and metadata.
  void keep(const kube::Resource& resource, const std::string& name, json::object body);

  // Keeps a Service over the pods of a pool, or over those of them that have the role.
  void keepService(const std::string& name, const std::string& pool, const std::string& role,
                   const std::vector<Port>& ports);

  // Says why the cluster is not Ready. The first reason is the one shown.
  void waitFor(std::string what) { waits.push_back(std::move(what)); }
  void waitFirstFor(std::string what) { waits.insert(waits.begin(), std::move(what)); }
  void stallOn(std::string reason, std::string message) { stalls.push_back({std::move(reason), std::move(message)}); }

  std::string howToGiveUp(const std::string& member) const;

  // Says that a shard's data is out of reach, and how to give it up.
  void stallOnLostData(const std::string& what, const std::string& member);

  // For voters without a leader.
  void stallIfQuorumIsLost(const std::string& title, const std::vector<std::string>& voters);

  // Asks the gate, and writes what it grants or reserves into the ledger.
  safety::Verdict disrupt(const safety::Disruption& disruption);

  // Whether the engine may take the vote from one that its peers list: a member on its way out, or no pod of ours.
  bool mayForget(const std::string& voter) const;

  // Records a new member, under an index that has never been used.
  void addMember(const Pool& pool, std::optional<int> shard, const std::string& replaces = "");

  const World& world;
  api::Status status;
  std::vector<Action> actions;
  std::vector<std::string> deferred;  // Actions that are wanted, but not again so soon.
  std::vector<Notice> notices;
  std::vector<std::pair<safety::Cause, std::string_view>> verdicts;
  std::vector<std::string> waits;
  std::vector<Stall> stalls;
  std::set<std::string> unwanted;  // Members that are to retire. The engine fences them and copies their data off.
  std::set<std::string>
      forgettable;  // Members that have stopped for good, or vote and are about to. The engine forgets no others.
  bool mountsMissing = false;  // Something that pods mount does not exist yet, or is not ours.

 private:
  const Attempts& attempts_;
};

// Pure: the same world and attempts give the same plan.
Plan makePlan(const World& world, const Attempts& attempts);

}  // namespace sw::reconcile
