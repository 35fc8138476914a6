#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reconcile/plan.hpp"

namespace sw::reconcile {

// Where the copies lie, once the moves under way have ended, and which member suits another.
class Spread {
 public:
  struct Host {
    std::string name;
    const api::Member* member = nullptr;
    std::string zone;
    std::string node;
    bool stays = false;  // It is not on its way out.
    bool fit = false;    // It stays, and can take a copy now.
    bool stale = false;  // It is about to be restarted or evicted.
    int load = 0;
    int incoming = 0;
  };

  explicit Spread(const Plan& plan);

  // Null for a copy on something that is no member.
  const Host* host(const std::string& name) const;
  const std::map<std::string, Host>& hosts() const { return hosts_; }

  // The best member for the copy that `from` gives up, or with an empty `from` for a further one.
  const Host* bestFor(const safety::Shard& shard, const Host& from) const;

  // How many of the shard's copies, that of `from` aside, are in the host's zone, and how many on its node.
  std::pair<int, int> crowdAt(const Host& host, const safety::Shard& shard, const Host& from) const;

  void count(const api::Move& move);

 private:
  std::map<std::string, Host> hosts_;
};

}  // namespace sw::reconcile
