#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "reconcile/context.hpp"

namespace sw::metrics {

// What one operator replica tells Prometheus. All but calls and evictions is read off the resources' status.
class Metrics {
 public:
  explicit Metrics(Clock& clock);
  ~Metrics();

  // `outcome` is "ok", or the kind of failure.
  void countCall(std::string_view verb, std::string_view kind, std::string_view outcome);
  void timeEviction(bool admitted, Duration took);

  // Times the handovers and rolls that end with this change. A null cluster is gone.
  void follow(const reconcile::ClusterKey& key, const api::Cluster* cluster);

  // Only the leader reports on clusters, so that sums over the replicas are right.
  bool leading = false;

  // In Prometheus' text format.
  std::string render(const reconcile::Context& context) const;

 private:
  struct Series;
  struct UnderWay {
    std::optional<Duration> roll;
    std::map<std::string, Duration> handOvers;  // By member.
  };

  Clock& clock_;
  std::unique_ptr<Series> series_;
  std::map<reconcile::ClusterKey, UnderWay> underWay_;
};

// Counts every call.
std::unique_ptr<kube::Api> counted(std::unique_ptr<kube::Api> api, Metrics& metrics);

}  // namespace sw::metrics
