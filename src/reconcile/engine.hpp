#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/cluster.hpp"
#include "api/crd.hpp"
#include "base/task.hpp"
#include "kube/api.hpp"
#include "reconcile/materials.hpp"
#include "safety/gate.hpp"

// All that the core asks of a database. An engine holds no budget logic and never deletes a pod.
namespace sw::reconcile {

struct World;
class Plan;

struct Port {
  std::string name;
  int number = 0;
  bool internal = false;  // For members and the operator alone.
};

struct Pool {
  std::string name;
  std::optional<int> shards;  // Set where each member holds one shard.
  int copies = 1;             // Members in each shard, or in the whole pool.
  bool quorum = false;        // It holds votes, not data.
  api::Storage storage;
  std::vector<Port> ports;
  Json inputs;  // All that the user chose about its pods, in the shape of a spec. A pod made from others is outdated.

  bool rostered = false;   // A name goes with its disk: a member that has lost its data is replaced. See roster.sh.
  bool founds = false;     // One of its members founds the cluster.
  bool fills = false;      // A new member is `filling` until it has its share of the data.
  std::string rollsAfter;  // Another pool.
  std::string objection;   // Why no pod can be made from the inputs, where the schema cannot tell.

  int size() const { return shards.value_or(1) * copies; }
};

// How clients reach the cluster.
struct Endpoint {
  std::string scheme;
  std::string defaultUsername;
  Port port;
};

struct MemberReport {
  safety::Sighting sighting;
  std::optional<std::string> role;  // Nothing if there is no news of it.
  bool needsRestart = false;        // A setting that cannot change live has changed.
  bool remembered = true;           // Its peers still list it.
  std::optional<bool> fenced;       // No new data can reach it. Set only where it must be fenced before it retires.
  bool votes = false;               // Its peers must forget it before it stops, or they would count it as down.
  bool goesLast = false;            // It coordinates the others, and that should change hands just once.
};

// The verbs of an engine whose shards can lie on any member. The core decides what moves where.
class Mover {
 public:
  virtual ~Mover() = default;

  // How many copies the user has asked the engine for.
  virtual int declaredCopies(const std::string& shard) const = 0;
  // Begins to copy the shard to `move.to`, or clears away what a failed attempt has left there.
  virtual Task<Result<>> addCopy(api::Move move) const = 0;
  virtual Task<Result<>> dropCopy(api::Move move) const = 0;
};

// What one survey found, and what the engine would do about it.
class Findings {
 public:
  virtual ~Findings() = default;

  // Plans what is particular to the engine: founding, joining, repair, configuration, moving data off the members
  // that are not wanted, and forgetting those that are leaving. Pure.
  virtual void tend(Plan& plan) const = 0;

  // Moves a shard's leadership without losing a write, and ends when it has moved. It never forces.
  virtual Task<Result<>> handOver(safety::MemberName /*from*/, safety::Transfer /*transfer*/) const {
    co_return fail("its shards have no leaders");
  }

  // Null unless shards can lie on any member, and this survey has found every one of them.
  virtual const Mover* mover() const { return nullptr; }

  std::map<safety::MemberName, MemberReport> members;
  std::vector<safety::Shard> shards;
  std::vector<safety::Quorum> quorums;
  std::optional<std::string> outage;  // What does not serve.
  std::string caveat;                 // What a person should know of a cluster that serves.
  bool founded = false;
  int size = 0;  // In the unit that `kubectl scale` sets.
};

// One kind of resource.
struct Engine {
  kube::Resource resource;
  std::function<api::Definition()> definition;
  std::function<Endpoint(const api::Cluster&)> endpoint;

  // The data pool comes first.
  std::function<std::vector<Pool>(const api::Cluster&, const Materials&)> pools;

  // The engine's part of a pod's spec, from the inputs alone. The core adds the volume "data", resources, placement,
  // security and the user's template. The first container is the engine's.
  std::function<Json(const api::Cluster&, const api::Member&, const Json& inputs)> podSpec;

  // Asks the members on record, and changes nothing. The findings may refer to the world, which outlives them.
  std::function<Task<std::unique_ptr<Findings>>(const World&)> survey;

  // The user's Secrets that the kind's own fields name. Their data is then among the materials.
  std::function<std::vector<std::string>(const api::Cluster&)> secrets = [](const api::Cluster&) {
    return std::vector<std::string>();
  };
};

// For findings that fill themselves in.
template <class OwnFindings>
Task<std::unique_ptr<Findings>> surveyed(std::unique_ptr<OwnFindings> findings, auto&... clients) {
  co_await findings->survey(clients...);
  co_return findings;
}

// The inputs that every kind's data pool has.
json::object commonInputs(const api::Cluster& cluster, const Materials& materials);

// A pool that votes. `field` is where the spec has `side`, and `inputs` are those beyond the ones that all such have.
Pool sidePool(const api::Cluster& cluster, std::string name, std::string_view field, const api::SidePool& side,
              json::object inputs);

// Those of the keys that `from` has.
json::object pick(const Json& from, std::initializer_list<std::string_view> keys);

}  // namespace sw::reconcile
