#include "reconcile/store.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "reconcile/names.hpp"

namespace sw::reconcile {
namespace {

std::string ours() { return fmt::format("{}={}", label::managedBy, manager); }

template <class T>
std::vector<const T*> childrenOf(const api::Cluster& cluster, const kube::Cache<T>& cache) {
  std::vector<const T*> found = cache.withPrefix(cluster.ns, cluster.name + "-");
  if (const T* namesake = cache.find(cluster.ns, cluster.name)) found.push_back(namesake);
  std::erase_if(found, [&](const T* object) { return !object->belongsTo(cluster); });
  return found;
}

}  // namespace

Store::Store(kube::Api& api, Clock& clock, const std::vector<const Engine*>& engines, const std::string& ns)
    : clock_(clock),
      pods_(api, clock, {kube::pods, ns}, ours(), Pod::parse, [this](const Pod& pod) { changed(ClusterKey::of(pod)); }),
      claims_(api, clock, {kube::claims, ns}, ours(), Claim::parse,
              [this](const Claim& claim) { changed(ClusterKey::of(claim)); }),
      nodes_(api, clock, {kube::nodes}, "", Node::parse, [this](const Node&) { sharedNodes_.reset(); }) {
  for (const kube::Resource& resource :
       {kube::services, kube::configMaps, kube::secrets, kube::disruptionBudgets, kube::networkPolicies, kube::jobs}) {
    children_.try_emplace(resource, api, clock, kube::Ref{resource, ns}, ours(),
                          resource == kube::secrets ? Child::parseSecret : Child::parse,
                          [this](const Child& child) { changed(ClusterKey::of(child)); });
  }
  for (const Engine* engine : engines) {
    const std::string kind = lowerCase(engine->resource.kind);
    kinds_[kind] = {engine,
                    std::make_unique<kube::Cache<api::Cluster>>(
                        api, clock, kube::Ref{engine->resource, ns}, "", api::Cluster::parse,
                        [this, kind](const api::Cluster& cluster) { changed({kind, cluster.ns, cluster.name}); })};
  }
}

Task<> Store::run() {
  std::vector<Task<>> watches;
  watches.push_back(pods_.run());
  watches.push_back(claims_.run());
  watches.push_back(nodes_.run());
  for (auto& [resource, cache] : children_) watches.push_back(cache.run());
  for (auto& [name, kind] : kinds_) watches.push_back(kind.clusters->run());
  return all(std::move(watches));
}

bool Store::synced() const {
  return pods_.synced() && claims_.synced() && nodes_.synced() &&
         std::ranges::all_of(children_, [](const auto& entry) { return entry.second.synced(); }) &&
         std::ranges::all_of(kinds_, [](const auto& entry) { return entry.second.clusters->synced(); });
}

std::shared_ptr<Store::Listener> Store::listen(Listener listener) {
  auto held = std::make_shared<Listener>(std::move(listener));
  std::erase_if(listeners_, [](const auto& other) { return other.expired(); });
  listeners_.push_back(held);
  return held;
}

void Store::changed(const ClusterKey& key) {
  for (const auto& listener : listeners_) {
    if (const auto held = listener.lock()) (*held)(key);
  }
}

void Store::absorb(const kube::Resource& resource, const Json& object) {
  if (const auto kind = kinds_.find(lowerCase(resource.kind)); kind != kinds_.end())
    kind->second.clusters->absorb(object);
  if (at(object, "metadata", "labels", label::managedBy) != manager) return;
  if (resource == kube::pods) pods_.absorb(object);
  if (resource == kube::claims) claims_.absorb(object);
  if (const auto cache = children_.find(resource); cache != children_.end()) cache->second.absorb(object);
}

std::vector<ClusterKey> Store::clusters() const {
  std::vector<ClusterKey> keys;
  for (const auto& [name, kind] : kinds_) {
    for (const api::Cluster* cluster : kind.clusters->withPrefix("", ""))
      keys.push_back({name, cluster->ns, cluster->name});
  }
  return keys;
}

const api::Cluster* Store::cluster(const ClusterKey& key) const {
  const auto kind = kinds_.find(key.kind);
  return kind == kinds_.end() ? nullptr : kind->second.clusters->find(key.ns, key.name);
}

const Engine* Store::engine(const ClusterKey& key) const {
  const auto kind = kinds_.find(key.kind);
  return kind == kinds_.end() ? nullptr : kind->second.engine;
}

std::unique_ptr<World> Store::snapshot(const ClusterKey& key) {
  const api::Cluster* found = cluster(key);
  if (found == nullptr || found->deleting) return nullptr;
  if (!sharedNodes_) {
    Nodes nodes;
    for (const Node* node : nodes_.withPrefix("", "")) nodes.emplace(node->name, *node);
    sharedNodes_ = std::make_shared<const Nodes>(std::move(nodes));
  }
  auto world = std::make_unique<World>(
      World{.engine = engine(key), .cluster = *found, .now = clock_.now(), .nodes = sharedNodes_});
  for (const Pod* pod : childrenOf(*found, pods_)) world->pods.emplace(pod->name, *pod);
  for (const Claim* claim : childrenOf(*found, claims_)) world->claims.emplace(claim->name, *claim);
  for (const auto& [resource, cache] : children_) {
    for (const Child* child : childrenOf(*found, cache)) world->children[{resource, child->ns, child->name}] = *child;
  }
  return world;
}

}  // namespace sw::reconcile
