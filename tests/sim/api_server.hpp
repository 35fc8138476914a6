#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "base/signal.hpp"
#include "kube/api.hpp"
#include "sim/stage.hpp"

namespace sw::sim {

// A write that has taken effect. What does not exist is null.
struct Change {
  kube::Resource resource;
  std::string name;
  const Json& before;
  const Json& after;
  const Act* act;  // Null unless the operator or an eviction did it.

  bool beginsDeletion() const;
};

// The API server's storage and rules, for one namespace. It answers at once: delays and faults are the Connection's.
class ApiServer {
 public:
  using Revision = std::shared_ptr<const kube::WatchEvent>;

  struct Collection {
    Signal grown;
    std::map<std::string, Revision> objects;
    std::vector<std::pair<std::int64_t, Revision>> history;  // By resource version.
  };

  explicit ApiServer(Stage& stage) : stage_(stage) {}

  Result<Json> handle(const kube::Request& request, const Act* act = nullptr);

  // For the parts of Kubernetes itself, and for the user.
  const Json& find(const kube::Resource& resource, const std::string& name);
  void create(const kube::Resource& resource, const std::string& name, Json object);
  void patch(const kube::Resource& resource, const std::string& name, const Json& changes);
  // A pod on a node, and a claim, stay until `finalize`.
  void remove(const kube::Resource& resource, const std::string& name, const Act* act = nullptr);
  void finalize(const kube::Resource& resource, const std::string& name, const Act* act = nullptr);

  Collection& collection(const kube::Resource& resource);
  void observe(std::function<void(const Change&)> observer) { observers_.push_back(std::move(observer)); }
  void observeFirst(std::function<void(const Change&)> observer) {
    observers_.insert(observers_.begin(), std::move(observer));
  }

 private:
  Json list(const kube::Request& request);
  Result<Json> modify(const kube::Request& request, const Json& present, const Act* act);
  const Json& insert(const kube::Resource& resource, const std::string& name, Json object, const Act* act);
  const Json& update(const kube::Resource& resource, const std::string& name, Json object, const Act* act);
  void publish(const kube::Resource& resource, const std::string& name, kube::WatchEvent event, const Act* act);
  void collectDependentsOf(const Json& owner);

  Stage& stage_;
  std::map<kube::Resource, Collection> collections_;
  std::vector<std::function<void(const Change&)>> observers_;
  std::int64_t version_ = 0;
};

bool isReady(const Json& object);
bool isDeleting(const Json& object);
bool hasLabels(const Json& object, const json::object& labels);
json::object parseSelector(std::string_view selector);

}  // namespace sw::sim
