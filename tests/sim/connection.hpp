#pragma once

#include <functional>
#include <set>

#include "sim/api_server.hpp"

namespace sw::sim {

// No call is held up, and no watch falls behind, for longer than this.
inline constexpr Duration longestDelay = 2500ms;
// Long enough for a whole restart to pass unseen.
inline constexpr Duration longestSurvey = 5s;

// How badly an operator's calls fare, in percent of them.
struct Weather {
  int lostRequests = 0;
  int lostReplies = 0;
  int stalledCalls = 0;
  int stalledSurveys = 0;
  int stalledWatches = 0;  // Half of these end by expiring, and their events are never seen.
};

// One operator process's way to the API server and to the database.
class Connection : public kube::Api {
 public:
  Connection(Stage& stage, ApiServer& server, const Weather& weather, std::string name)
      : stage_(stage), server_(server), weather_(weather), name_(std::move(name)) {}

  Task<Result<Json>> send(kube::Request request) override;
  Task<Result<>> watch(kube::Ref collection, std::string labelSelector, std::string resourceVersion,
                       std::function<void(const kube::WatchEvent&)> report) override;

  // Carries a command to the database.
  Task<Result<>> command(std::string what, std::function<Result<>(const Act&)> effect);

  const Weather& weather() const { return weather_; }

  // Events of this kind are held back until `thaw`.
  void freeze(const kube::Resource& resource) { frozen_.insert(resource); }
  void thaw() { frozen_.clear(); }

  // When the surveys began that the process still holds. The oldest may be what it acts on.
  std::multiset<Duration> surveys;
  // Called when a write or a command has taken effect, before its reply.
  std::function<void()> onWrite;

 private:
  template <class T>
  Task<Result<T>> call(bool writes, std::function<Result<T>(const Act&)> effect);
  Task<> travel();

  Stage& stage_;
  ApiServer& server_;
  const Weather& weather_;
  std::string name_;
  std::set<kube::Resource> frozen_;
};

}  // namespace sw::sim
