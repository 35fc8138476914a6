#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "base/clock.hpp"
#include "kube/api.hpp"

namespace sw::kube {

struct Key {
  std::string ns;
  std::string name;

  auto operator<=>(const Key&) const = default;
};

// Follows a collection by list and watch, and tells a store what to keep. No object ever goes back in time.
class Mirror {
 public:
  struct Store {
    std::function<void(const Key&, const Json&)> put;
    std::function<void(const Key&)> erase;
  };

  Mirror(Api& api, Clock& clock, Ref collection, std::string labelSelector, Store store);

  Task<> run();
  void absorb(const Json& object);
  bool synced() const { return synced_; }

 private:
  using Version = std::uint64_t;
  enum class State { Listing, Watching };

  Task<State> list();
  Task<State> watch();
  void apply(const WatchEvent& event);
  void put(const Json& object);
  void erase(const Key& key, Version asOf);
  Task<> pauseAfter(Error error);

  Api& api_;
  Clock& clock_;
  Ref collection_;
  std::string labelSelector_;
  Store store_;
  Backoff backoff_{100ms, 5s};
  std::map<Key, Version> versions_;
  Version position_ = 0;  // Every change up to here is in the store.
  bool synced_ = false;
};

}  // namespace sw::kube
