#pragma once

#include <memory>
#include <set>
#include <vector>

#include "cli/commands.hpp"
#include "cli/engines.hpp"
#include "kube/credentials.hpp"
#include "reconcile/world.hpp"

namespace sw::cli {

// A resource, with the engine of its kind.
struct Found {
  const reconcile::Engine* engine = nullptr;
  api::Cluster cluster;

  kube::Ref ref() const { return {engine->resource, cluster.ns, cluster.name}; }
  std::string title() const { return cluster.kind + " " + cluster.ns + "/" + cluster.name; }
};

// A person's connection to the API server. It reads our resources, pods and nodes, and nothing else.
class Session {
 public:
  explicit Session(const Options& options) : options_(options), engines_(loop_) {}

  // Blocks, so it is not for use in a task.
  template <class T>
  T await(Task<T> task) {
    return loop_.finish(std::move(task));
  }

  // Connects, or does so again if an exec plugin's credentials have expired.
  Result<> open();

  // The namespace that the flags and the kubeconfig choose; empty for all.
  std::string ns() const;

  Task<Result<json::array>> list(kube::Resource resource, std::string ns, std::string labelSelector = "");
  Task<Result<std::vector<Found>>> clusters();  // Those that the options name: at least one, if they name any.
  Task<Result<Found>> cluster();

  // The namespaces that a ready operator replica watches. "" is all, which is assumed if pods may not be listed.
  Task<std::set<std::string>> watchedNamespaces();

  kube::Api& api() { return *api_; }
  Clock& clock() { return loop_; }
  std::vector<const reconcile::Engine*> engines() const { return engines_.all(); }

 private:
  Task<Result<std::vector<Found>>> find(std::vector<const reconcile::Engine*> kinds, std::string name);  // "" is any.

  const Options& options_;
  net::Loop loop_;
  Engines engines_;
  kube::Credentials credentials_;
  std::unique_ptr<kube::Api> api_;
};

// Opens a session, and runs the command in it.
Result<int> inSession(const Options& options, Task<Result<int>> (*command)(Session&, const Options&));

// Why the resource's status may not show what is so; nothing if it is current.
std::optional<std::string> staleness(const api::Cluster& cluster, const std::set<std::string>& watchedNamespaces);

}  // namespace sw::cli
