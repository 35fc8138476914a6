#pragma once

#include <map>
#include <memory>

#include "base/signal.hpp"
#include "reconcile/context.hpp"

namespace sw::reconcile {

// Reconciles every cluster for as long as it exists, each in a task of its own so that none can delay another.
// Only the leader has one.
class Controller {
 public:
  explicit Controller(Context context);

 private:
  struct Inbox {
    Signal signal;
    bool changed = false;
  };

  void wake(const ClusterKey& key);
  Task<> look(ClusterKey key, Inbox& inbox);

  Context context_;
  std::map<ClusterKey, Inbox> inboxes_;
  std::shared_ptr<Store::Listener> listener_;
  Scope workers_;
};

}  // namespace sw::reconcile
