#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "base/signal.hpp"
#include "kube/cache.hpp"
#include "reconcile/world.hpp"

namespace sw::reconcile {

struct ClusterKey {
  std::string kind;  // In lower case, as labels have it.
  std::string ns;
  std::string name;

  static ClusterKey of(const Meta& child) { return {child.kind, child.ns, child.cluster}; }
  auto operator<=>(const ClusterKey&) const = default;
};

// The watched objects: our resources, what we made for them, and the nodes. Every operator replica keeps one.
class Store {
 public:
  using Listener = std::function<void(const ClusterKey&)>;

  // An empty namespace means all.
  Store(kube::Api& api, Clock& clock, const std::vector<const Engine*>& engines, const std::string& ns = "");

  // Never ends.
  Task<> run();
  bool synced() const;

  // Tells of each change to a cluster or to one of its objects, for as long as the listener is held.
  [[nodiscard]] std::shared_ptr<Listener> listen(Listener listener);

  // Takes in what the API server has just answered, ahead of the watch.
  void absorb(const kube::Resource& resource, const Json& object);

  std::vector<ClusterKey> clusters() const;
  const api::Cluster* cluster(const ClusterKey& key) const;
  const Engine* engine(const ClusterKey& key) const;

  // The cached part of a world; nothing if the resource is gone or being deleted.
  std::unique_ptr<World> snapshot(const ClusterKey& key);

 private:
  struct Kind {
    const Engine* engine;
    std::unique_ptr<kube::Cache<api::Cluster>> clusters;
  };

  void changed(const ClusterKey& key);

  Clock& clock_;
  std::vector<std::weak_ptr<Listener>> listeners_;
  std::map<std::string, Kind> kinds_;
  kube::Cache<Pod> pods_;
  kube::Cache<Claim> claims_;
  std::map<kube::Resource, kube::Cache<Child>> children_;
  kube::Cache<Node> nodes_;
  std::shared_ptr<const Nodes> sharedNodes_;  // One copy for all worlds, made anew after a change.
};

}  // namespace sw::reconcile
