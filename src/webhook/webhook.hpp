#pragma once

#include <map>
#include <memory>

#include "reconcile/context.hpp"
#include "webhook/desk.hpp"
#include "webhook/review.hpp"

namespace sw::webhook {

// A quick preparation is waited for inside the request, since a drain sleeps for five seconds after each refusal.
inline constexpr Duration longestWait = 10s;

// Puts evictions through the gate. Every operator replica runs one.
class Webhook {
 public:
  explicit Webhook(reconcile::Context context);

  Task<Objection> review(Eviction eviction);

  // For a replica that is stopping. A drain asks again after a refusal, but gives up when a request is cut off.
  void hurry();

 private:
  Task<Result<std::optional<reconcile::Pod>>> guardedPod(const Eviction& eviction, std::string grantedUid);
  std::shared_ptr<Desk> deskFor(const reconcile::ClusterKey& key);

  reconcile::Context context_;
  Duration patience_ = longestWait;
  std::map<reconcile::ClusterKey, std::weak_ptr<Desk>> desks_;
  std::shared_ptr<reconcile::Store::Listener> listener_;
};

}  // namespace sw::webhook
