#pragma once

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
  bool internal = false;  // For members alone.
};

struct Pool {
  std::string name;
  std::optional<int> shards;  // Set where each member holds one shard.
  int copies = 1;             // Members in each shard, or in the whole pool.
  bool quorum = false;        // It holds votes, not data.
  api::Storage storage;
  std::vector<Port> ports;
  Json inputs;  // All that the user chose about its pods, in the shape of a spec. A pod made from others is outdated.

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
  std::optional<bool> fenced;       // No new data can reach it. Set only where the engine places shards freely.
};

// What one survey found, and what the engine would do about it.
class Findings {
 public:
  virtual ~Findings() = default;

  // Plans what is particular to the engine: founding, joining, repair, configuration, moving data off the members
  // that are not wanted, and forgetting those that are leaving. Pure.
  virtual void tend(Plan& plan) const = 0;

  // Moves a shard's leadership without losing a write, and ends when it has moved. It never forces.
  virtual Task<Result<>> handOver(safety::MemberName from, safety::Transfer transfer) const = 0;

  std::map<safety::MemberName, MemberReport> members;
  std::vector<safety::Shard> shards;
  std::vector<safety::Quorum> quorums;
  std::optional<std::string> outage;  // What does not serve.
  bool founded = false;
  int size = 0;  // In the unit that `kubectl scale` sets.
};

class Engine {
 public:
  virtual ~Engine() = default;

  virtual kube::Resource resource() const = 0;
  virtual api::Definition definition() const = 0;
  virtual Endpoint endpoint(const api::Cluster& cluster) const = 0;

  // The data pool comes first.
  virtual std::vector<Pool> pools(const api::Cluster& cluster, const Materials& materials) const = 0;

  // The engine's part of a pod's spec, from the inputs alone. The core adds the volume "data", resources, placement,
  // security and the user's template. The first container is the engine's.
  virtual Json podSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs) const = 0;

  // Asks the members on record, and changes nothing. The findings may refer to the world, which outlives them.
  virtual Task<std::unique_ptr<Findings>> survey(const World& world) const = 0;
};

// The inputs that every kind's data pool has.
json::object commonInputs(const api::Cluster& cluster, const Materials& materials);

// Those of the keys that `from` has.
json::object pick(const Json& from, std::initializer_list<std::string_view> keys);

}  // namespace sw::reconcile
