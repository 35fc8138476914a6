#include "reconcile/controller.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "reconcile/actor.hpp"
#include "reconcile/observer.hpp"

namespace sw::reconcile {
namespace {

// Databases send no watch events, so they are polled: quickly after a change, and ever more slowly while nothing moves.
constexpr Duration quickestPoll = 40ms;
constexpr Duration slowestBusyPoll = 500ms;
constexpr Duration restingPoll = 2s;

enum class Pass { Gone, Resting, Waiting, Moved };

Task<Result<Pass>> reconcile(Observer& observer, Actor& actor) {
  const auto world = co_await observer.observe();
  if (!world) co_return std::unexpected(world.error());
  if (!*world) co_return Pass::Gone;
  const api::Cluster& cluster = (*world)->cluster;
  const Plan plan = makePlan(**world, actor.attemptsFor(cluster));
  if (const Result<> done = co_await actor.carryOut(plan); !done) co_return std::unexpected(done.error());
  if (!plan.actions.empty() || plan.status != cluster.status) co_return Pass::Moved;
  co_return plan.waits.empty() && plan.stalls.empty() && plan.deferred.empty() ? Pass::Resting : Pass::Waiting;
}

}  // namespace

Controller::Controller(Context context)
    : context_(context), listener_(context.store.listen([this](const ClusterKey& key) { wake(key); })) {
  for (const ClusterKey& key : context_.store.clusters()) wake(key);
}

void Controller::wake(const ClusterKey& key) {
  if (!inboxes_.contains(key) && context_.store.cluster(key) == nullptr) return;
  const auto [inbox, isNew] = inboxes_.try_emplace(key, Signal(context_.clock));
  inbox->second.changed = true;
  inbox->second.signal.notify();
  if (isNew) workers_.spawn(look(key, inbox->second));
}

Task<> Controller::look(ClusterKey key, Inbox& inbox) {
  Clock& clock = context_.clock;
  Observer observer(context_, key);
  Actor actor(context_);
  Backoff backoff{50ms, 5s};
  Duration lastMove = clock.monotonic();
  co_await clock.sleep(0ms);  // The store is still in the middle of the change that started this.
  while (true) {
    inbox.changed = false;
    const Result<Pass> pass = co_await contained(reconcile(observer, actor));
    if (pass == Pass::Gone && !inbox.changed) break;
    if (failedWith(pass, Error::Kind::Conflict)) {
      if (!inbox.changed) co_await inbox.signal.wait(backoff.next());
      continue;
    }
    if (!pass) {
      log::warn("cannot reconcile", {{"cluster", key.ns + "/" + key.name}, {"error", pass.error().message}});
      co_await clock.sleep(backoff.next());
      continue;
    }
    backoff.reset();
    if (pass == Pass::Moved) lastMove = clock.monotonic();
    if (pass == Pass::Moved || inbox.changed) continue;
    const Duration busyPoll = std::clamp((clock.monotonic() - lastMove) / 8, quickestPoll, slowestBusyPoll);
    co_await inbox.signal.wait(pass == Pass::Resting ? restingPoll : busyPoll);
  }
  inboxes_.erase(key);
}

}  // namespace sw::reconcile
