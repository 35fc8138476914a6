#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/api_server.hpp"
#include "sim/database.hpp"

namespace sw::sim {

// The nodes: their scheduler, kubelets and volumes. It runs a database server in each pod.
class Fleet {
 public:
  static constexpr std::array nodeNames{"node-1", "node-2", "node-3"};

  Fleet(Stage& stage, ApiServer& api, Database& database);

  void tick();

  void cordon(const std::string& node, bool cordoned);
  void power(const std::string& node, bool on);
  // The container restarts. Without a volume it comes back empty.
  void crash(const std::string& member);
  void loseVolume(const std::string& member);

  std::vector<std::string> podsOn(const std::string& node) const;

 private:
  enum class Phase { Pending, Starting, Warming, Running, Stopping, Stopped };

  struct Pod {
    std::string uid;
    std::string node;
    bool ephemeral = false;
    Phase phase = Phase::Pending;
    Duration due{};  // When its next step is.
    std::string unschedulable;
  };

  struct Node {
    bool on = true;
    bool cordoned = false;
  };

  void follow(const Change& change);
  void advance(const std::string& name, Pod& pod);
  void enter(Pod& pod, Phase phase, Duration atMost);
  void schedule(const std::string& name, Pod& pod);
  Result<std::string> chooseNode(const std::string& name, const Pod& pod);
  void startContainer(const std::string& name, Pod& pod);
  void killContainer(const std::string& name, Pod& pod);
  void releaseClaims();

  Stage& stage_;
  ApiServer& api_;
  Database& database_;
  std::map<std::string, Node> nodes_;
  std::map<std::string, Pod> pods_;
  std::set<std::string> deletedClaims_;
};

}  // namespace sw::sim
