#pragma once

#include <array>
#include <functional>
#include <memory>

#include "sim/fleet.hpp"
#include "sim/process.hpp"

namespace sw::sim {

// One Kubernetes cluster, one database and two operator replicas, with the things that people do to them.
class Simulation {
 public:
  struct Replica {
    std::string name;
    bool leads = false;
    Weather weather;
    int writesBeforeCrash = 0;         // 0 for never.
    std::unique_ptr<Process> process;  // Null while it is down.
    Clock::Timer fate;
  };

  Simulation(std::uint64_t seed, const Spec& first, bool narrated);

  // Both stop early at a violation. False if the time ran out first.
  bool runUntil(const std::function<bool()>& done, Duration limit);
  void runFor(Duration span);

  const Spec& spec() const { return spec_; }
  const Json& resource() { return api.find(modelClusters, clusterName); }
  void edit(const Spec& spec);
  void wipeStatus();
  void recreateResource();

  // Each goes on in the background, and tries again until its pods are gone or its patience ends.
  void evict(const std::string& pod, Duration patience);
  void drain(const std::string& node, Duration patience);

  void lead(Replica& replica, bool leads);
  void crash(Replica& replica);
  void later(Duration delay, std::function<void()> step);

  // The status says Ready for the present spec, the ledger is empty, and nobody is still evicting.
  bool isSettled();

  Stage stage;
  ApiServer api{stage};
  Database database;
  Referee referee{stage, api, database};
  Fleet fleet{stage, api, database};
  int tables = 2;  // Tablets only: how many the clients want.
  int writes = 0;  // By the operators, to the API server or the database.
  std::array<Replica, 2> replicas;

 private:
  void createResource();
  void start(Replica& replica);
  Task<> tickForever();
  Task<> after(Duration delay, std::function<void()> step);
  Task<> evictWithRetries(std::string pod, Duration patience);
  Task<> drainAndUncordon(std::string node, Duration patience);
  Task<Result<>> requestEviction(std::string pod, Json uid);
  bool disruptionBudgetAllows(const Json& pod);

  Spec spec_;
  Scope background_;
};

}  // namespace sw::sim
