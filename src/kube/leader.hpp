#pragma once

#include <string>

#include "base/clock.hpp"
#include "kube/api.hpp"

namespace sw::kube {

// Elects one process through a Lease. No two machines' clocks are compared: a lease has expired when this process
// has seen it unchanged for its whole duration.
class LeaderElection {
 public:
  LeaderElection(Api& api, Clock& clock, std::string ns, std::string name, std::string identity)
      : api_(api), clock_(clock), lease_{leases, std::move(ns), std::move(name)}, identity_(std::move(identity)) {}

  // Ends when we lead.
  Task<> acquire();

  // Renews the lease. Ends when it is lost, or shortly before another process could take it.
  Task<> hold();

  // Lets a standby take over at once. Cancel hold() first.
  Task<> release();

 private:
  Task<Result<bool>> claim();
  Task<Result<>> vacate();
  bool heldByAnother(const Json& lease);
  Json withHolder(const Json& lease, const std::string& holder) const;

  Api& api_;
  Clock& clock_;
  Ref lease_;
  std::string identity_;
  std::string seenVersion_;
  Duration seenSince_{};
  Duration claimedAt_{};
};

}  // namespace sw::kube
