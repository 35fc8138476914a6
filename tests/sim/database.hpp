#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "sim/spec.hpp"
#include "sim/stage.hpp"

namespace sw::sim {

// A shard's writes are numbered, and a copy holds all of them up to `applied`.
struct Copy {
  std::int64_t applied = 0;
  bool complete = false;  // Its first full transfer has ended. Until then it is worth nothing.
  bool inSync = false;
  Duration inSyncFrom = longAgo;  // Ahead of now while it catches up.
};

// A member's disk, and the process that may be running on it.
struct Server {
  bool keeper = false;
  bool durable = true;
  bool joined = false;  // The disk knows of the cluster.
  std::map<int, Copy> copies;

  std::string podUid;
  std::string version;
  bool running = false;
  bool doomed = false;  // Its pod is terminating. It still answers, for a moment.
  Duration startedAt{};
  Duration unreachableUntil{};  // For the operator alone.
  Duration slowUntil{};
  Duration laggingUntil{};
};

struct Shard {
  int wanted = 1;
  std::set<std::string> holders;
  std::string leader;
  std::int64_t acknowledged = 0;
  std::string heir;  // Set during a handover, which pauses writes.
  Duration handOverEnds{};
  Duration leaderSeenAt{};
  Duration createdAt{};
  Duration disturbedAt = longAgo;  // When something last befell it that no ledger foretold.
};

// The ground truth. A leader acknowledges a write every tick, and its followers get it a tick later.
class Database {
 public:
  Database(Stage& stage, Shape shape) : shape(shape), stage_(stage) {}

  void tick();

  // What Kubernetes and faults do to it.
  void start(const std::string& member, Server process);
  void stop(const std::string& member);
  void loseDisk(const std::string& member);
  void disturb(const std::string& member);
  void disturbAll();

  // Tablets only: a client's new table lands on members that are not fenced. False if there are too few.
  bool createTable(int copies);

  // What the engine can ask of it.
  void join(const std::string& member);
  void addCopy(int shard, const std::string& member);
  void dropCopy(int shard, const std::string& member);
  void openShard(int shard, const std::set<std::string>& holders);
  Result<> mergeShard(int shard);
  Result<> beginHandOver(int shard, const std::string& from, const std::string& to);
  void forget(const std::string& member);

  const Server* server(const std::string& member) const;
  const Copy* copy(int shard, const std::string& member) const;
  bool isUp(const std::string& member) const;  // Running and joined, and not about to stop.
  bool hasLeader(int shard) const;
  bool serves(int shard, const std::string& member) const;
  // The last write that would survive the member's disk; nothing if no copy would.
  std::optional<std::int64_t> keptWithout(int shard, const std::string& member) const;
  std::vector<std::string> voters() const;
  // The disk holds the cluster's catalog: who its members are, and where its shards lie.
  bool holdsCatalog(const Server& server) const { return server.joined && server.keeper == (shape == Shape::Tablets); }
  bool hasCatalog() const;

  const Shape shape;
  std::map<std::string, Server> servers;
  std::map<int, Shard> shards;
  std::map<std::string, bool> members;  // Whether each is a keeper.
  std::set<std::string> fenced;
  int layout = 0;  // Rises when a shard comes or goes.
  Duration disturbedAt = longAgo;

 private:
  void replicate(int id, Shard& shard);
  void advanceHandOver(int id, Shard& shard);
  void failOver(int id, Shard& shard);
  bool hasQuorum() const;

  Stage& stage_;
};

}  // namespace sw::sim
