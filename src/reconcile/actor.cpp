#include "reconcile/actor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/log.hpp"

namespace sw::reconcile {
namespace {

kube::Ref refOf(const World& world) { return {world.engine->resource, world.cluster.ns, world.cluster.name}; }

}  // namespace

Task<Result<>> commit(Context context, const Plan& plan) {
  const api::Cluster& cluster = plan.world.cluster;
  const kube::Ref ref = refOf(plan.world);
  if (plan.status != cluster.status) {
    const Result<Json> stored =
        co_await context.api.send({kube::Verb::UpdateStatus, ref, cluster.withStatus(plan.status)});
    if (!stored) co_return std::unexpected(stored.error());
    context.store.absorb(ref.resource, *stored);
  }
  for (const auto& verdict : plan.verdicts) ++context.verdicts[verdict];
  for (const Notice& notice : plan.notices) {
    using Type = kube::EventRecorder::Type;
    context.events.record(ref, cluster.uid, notice.warning ? Type::Warning : Type::Normal, notice.reason,
                          notice.message);
  }
  co_return {};
}

const Attempts& Actor::attemptsFor(const api::Cluster& cluster) {
  if (std::exchange(generation_, cluster.generation) != cluster.generation) {
    std::erase_if(attempts_, [&](const auto& entry) { return !aside_.contains(entry.first); });
  }
  return attempts_;
}

Task<Result<>> Actor::carryOut(const Plan& plan) {
  const api::Cluster& cluster = plan.world.cluster;
  Result<> current;
  if (plan.status == cluster.status && !plan.actions.empty()) current = co_await confirmCurrent(plan.world);
  if (current) current = co_await commit(context_, plan);
  if (!current) co_return current;

  std::erase_if(attempts_, [&](const auto& entry) {
    return !aside_.contains(entry.first) && std::ranges::count(plan.actions, entry.first, &Action::name) == 0 &&
           std::ranges::count(plan.deferred, entry.first) == 0;
  });
  std::vector<Task<>> running;
  running.reserve(plan.actions.size());
  for (const Action& action : plan.actions) {
    if (!action.outlivesPass) running.push_back(attempt(cluster, action));
    if (action.outlivesPass) background_.spawn(attemptAside(cluster, action));
  }
  co_await all(std::move(running));
  co_return {};
}

Task<> Actor::attemptAside(api::Cluster cluster, Action action) {
  aside_.insert(action.name);
  attempts_[action.name].notBefore = Time::max();
  co_await attempt(cluster, action);
  aside_.erase(action.name);
  // Such work comes in pieces, so being wanted again is progress.
  if (!attempts_[action.name].failure) attempts_[action.name].backoff.reset();
}

Task<Result<>> Actor::confirmCurrent(const World& world) {
  const Result<Json> latest = co_await context_.api.send({.ref = refOf(world)});
  if (!latest) co_return std::unexpected(latest.error());
  if (text(*latest, "metadata", "resourceVersion") == world.cluster.resourceVersion) co_return {};
  context_.store.absorb(world.engine->resource, *latest);
  co_return fail("the resource has changed", Error::Kind::Conflict);
}

Task<> Actor::attempt(const api::Cluster& cluster, const Action& action) {
  std::optional<Stall> stall;
  const auto* call = std::get_if<EngineCall>(&action.work);
  const Result<> done = co_await contained(call != nullptr ? (*call)() : send(cluster, action, stall));
  if (failedWith(done, Error::Kind::Rejected) && !stall) {
    stall = {action.stallReason, action.outlivesPass
                                     ? done.error().message
                                     : fmt::format("{} was rejected: {}. Correct the spec, or what rejects it",
                                                   action.name, done.error().message)};
  }

  Attempt& record = attempts_[action.name];
  record.failure = done ? std::nullopt : std::optional(done.error().message);
  record.stall = std::move(stall);
  // An action that succeeds and is wanted again at once backs off too: someone is undoing it.
  record.notBefore = context_.clock.now() + std::max(action.cooldown, record.backoff.next());
  const std::string name = fmt::format("{}/{}", cluster.ns, cluster.name);
  if (done) {
    log::info(action.name, {{"cluster", name}});
  } else {
    log::warn(action.name + " failed", {{"cluster", name}, {"error", done.error().message}});
  }
}

Task<Result<>> Actor::send(const api::Cluster& cluster, const Action& action, std::optional<Stall>& stall) {
  const auto& request = std::get<kube::Request>(action.work);
  const kube::Ref& ref = request.ref;
  // A create fails by itself on a name that is taken. An apply would take the object over, so it looks first.
  const bool looksFirst = action.claimsName && request.verb == kube::Verb::Apply;
  Result<Json> reply = fail("", Error::Kind::Conflict);
  if (!looksFirst) reply = co_await context_.api.send(request);
  if (action.claimsName && failedWith(reply, Error::Kind::Conflict)) {
    reply = co_await context_.api.send({.ref = ref});
    if (reply && !Meta::parse(*reply).belongsTo(cluster) && Meta::parse(*reply).controllerUid != cluster.uid) {
      stall = {"NameTaken",
               fmt::format("{} {} exists and is not this cluster's. Remove it, or give the cluster another name",
                           ref.resource.kind, ref.name)};
      co_return fail("the name is taken");
    }
    if (looksFirst && (reply || failedWith(reply, Error::Kind::NotFound))) reply = co_await context_.api.send(request);
  }
  if (request.verb == kube::Verb::Delete) {
    // Either way, the object that was meant is gone.
    if (reply || failedWith(reply, Error::Kind::NotFound) || failedWith(reply, Error::Kind::Conflict)) co_return {};
  }
  if (!reply) co_return std::unexpected(reply.error());
  context_.store.absorb(ref.resource, *reply);
  co_return {};
}

}  // namespace sw::reconcile
