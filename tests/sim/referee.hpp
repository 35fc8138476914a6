#pragma once

#include <map>
#include <set>
#include <vector>

#include "sim/api_server.hpp"
#include "sim/database.hpp"

namespace sw::sim {

namespace invariant {
inline constexpr auto writes = "no acknowledged write is lost";
inline constexpr auto shards = "no shard goes down";
inline constexpr auto handOver = "a leader hands over first";
inline constexpr auto quorum = "no quorum goes down";
inline constexpr auto budget = "the budget holds";
inline constexpr auto indexes = "no index is reused";
inline constexpr auto oneBudget = "no pod has two disruption budgets";
inline constexpr auto foundedOnce = "a cluster is founded once";
inline constexpr auto converges = "the cluster reaches its spec";
inline constexpr auto sameEnd = "the end depends on the last spec alone";
inline constexpr auto rests = "at rest nothing is written";
}  // namespace invariant

// Judges each voluntary act as it lands, from the database's ground truth and never from a survey.
class Referee {
 public:
  // It must see each change before the Fleet acts on it.
  Referee(Stage& stage, ApiServer& api, Database& database);

  void noteSpec(const Spec& spec) { specs_.emplace_back(stage_.now(), spec); }
  // The ledger and the record of members are gone, through no fault of the operator.
  void noteAmnesia();

  void judgeFounding();
  void judgeHandOver(int shard, const std::string& to, const Act& act);
  void judgeRelease(int id, const std::string& member, const Act& act);
  void judgeDataRemoval(const std::string& member, const Act& act);

 private:
  using Finding = std::optional<Violation>;

  void follow(const Change& change);
  void judgeStop(const std::string& member, const Act& act);
  Finding harmOfStop(const std::string& member, const Act& act, const Spec& spec) const;
  Finding harmToShard(int id, const std::string& member, const Act& act, const Spec& spec) const;
  Finding harmToPool(const std::string& member, const Act& act, const Spec& spec) const;
  Finding harmToQuorum(const std::string& member) const;
  void forgetNamesWithoutTrace();
  void checkIndexes(const Change& change);
  void checkBudgetsOf(const std::string& name, const Json& pod);

  bool isAvailable(const std::string& member) const;
  bool wasSeenAvailable(const std::string& member, const Act& act) const;
  std::vector<Spec> specsSince(Duration moment) const;
  bool wasUnguarded(Duration since) const;
  bool isRetiring(const std::string& member) const;

  Stage& stage_;
  ApiServer& api_;
  Database& database_;
  std::vector<std::pair<Duration, Spec>> specs_;
  std::set<std::string> usedNames_;
  std::map<std::string, Duration> readySince_;
  Duration amnesiaAt_ = longAgo;
};

}  // namespace sw::sim
