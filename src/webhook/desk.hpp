#pragma once

#include <memory>
#include <vector>

#include "base/signal.hpp"
#include "reconcile/observer.hpp"
#include "reconcile/plan.hpp"
#include "webhook/review.hpp"

namespace sw::webhook {

// Takes the evictions that wait on one cluster to the gate. A drain asks for many pods at once, so they share each
// survey and each write of the ledger. It records and waits; only the reconciler acts on an engine.
class Desk {
 public:
  struct Request {
    std::string member;
    std::string podUid;
    bool dryRun = false;
    Duration deadline{};  // On the monotonic clock.
  };

  Desk(reconcile::Context context, const reconcile::ClusterKey& key);

  // No objection means that this very pod has a grant, or is no longer there.
  Task<Objection> ask(Request request);

  // Has everything that waits judged again now.
  void nudge();

  // Has nothing wait past this time on the monotonic clock.
  void hurry(Duration deadline);

 private:
  struct Ticket {
    Request request;
    Objection objection;
    bool decided = false;
  };
  using Tickets = std::vector<std::shared_ptr<Ticket>>;

  Task<> serve();
  Task<Result<>> hear(Tickets tickets);

  reconcile::Context context_;
  reconcile::Observer observer_;
  std::vector<std::weak_ptr<Ticket>> queue_;
  Signal changed_;
  Signal decided_;
  bool nudged_ = false;
  Scope clerk_;
};

}  // namespace sw::webhook
