#include "kube/leader.hpp"

#include "base/log.hpp"

namespace sw::kube {
namespace {

constexpr std::chrono::seconds leaseDuration = 15s;
constexpr Duration tenure = 12s;  // Counted from before the write, so we stop well before anyone else may start.
constexpr Duration renewalPeriod = 5s;
constexpr Duration attemptLimit = 3s;
constexpr Duration pollPeriod = 500ms;

std::string holderOf(const Json& lease) { return text(lease, "spec", "holderIdentity"); }

// A Lease's times must have six decimals.
std::string toMicroTime(Time time) {
  std::string whole = toRfc3339(time);
  return whole.insert(whole.size() - 1, ".000000");
}

}  // namespace

Task<> LeaderElection::acquire() {
  for (Backoff backoff(pollPeriod, 2s);;) {
    const Result<bool> ours = co_await clock_.within(attemptLimit, claim());
    if (ours.value_or(false)) co_return;
    if (ours || failedWith(ours, Error::Kind::Conflict)) {
      backoff.reset();
    } else {
      log::warn("cannot take part in the leader election", {{"error", ours.error().message}});
    }
    co_await clock_.sleep(backoff.next());
  }
}

Task<> LeaderElection::hold() {
  const auto remaining = [this] { return claimedAt_ + tenure - clock_.monotonic(); };
  for (Duration pause = renewalPeriod;;) {
    co_await clock_.sleep(std::min(pause, remaining()));
    if (remaining() <= 0ms) co_return;
    const Result<bool> ours = co_await clock_.within(std::min(attemptLimit, remaining()), claim());
    if (ours && !*ours) co_return;
    if (!ours) log::warn("cannot renew the lease", {{"error", ours.error().message}});
    pause = ours ? renewalPeriod : pollPeriod;
  }
}

Task<> LeaderElection::release() {
  Result<> released = co_await clock_.within(attemptLimit, vacate());
  // A renewal that was cancelled in flight may have landed in between.
  if (failedWith(released, Error::Kind::Conflict)) released = co_await clock_.within(attemptLimit, vacate());
  if (!released) log::warn("cannot release the lease", {{"error", released.error().message}});
}

// Takes or renews the lease. False if another process holds it.
Task<Result<bool>> LeaderElection::claim() {
  const Duration began = clock_.monotonic();
  auto lease = co_await api_.send({.verb = Verb::Get, .ref = lease_});
  Verb verb = Verb::Update;
  if (failedWith(lease, Error::Kind::NotFound)) {
    verb = Verb::Create;
    lease = json::object{{"apiVersion", leases.apiVersion},
                         {"kind", leases.kind},
                         {"metadata", json::object{{"namespace", lease_.ns}, {"name", lease_.name}}}};
  }
  if (!lease) co_return std::unexpected(lease.error());
  if (heldByAnother(*lease)) co_return false;
  const auto written = co_await api_.send({.verb = verb, .ref = lease_, .body = withHolder(*lease, identity_)});
  if (!written) co_return std::unexpected(written.error());
  claimedAt_ = began;
  co_return true;
}

Task<Result<>> LeaderElection::vacate() {
  auto lease = co_await api_.send({.verb = Verb::Get, .ref = lease_});
  if (lease && holderOf(*lease) == identity_) {
    lease = co_await api_.send({.verb = Verb::Update, .ref = lease_, .body = withHolder(*lease, "")});
  }
  if (!lease) co_return std::unexpected(lease.error());
  co_return {};
}

bool LeaderElection::heldByAnother(const Json& lease) {
  if (auto version = text(lease, "metadata", "resourceVersion"); version != seenVersion_) {
    seenVersion_ = std::move(version);
    seenSince_ = clock_.monotonic();
  }
  const std::string holder = holderOf(lease);
  const std::chrono::seconds duration(number(lease, "spec", "leaseDurationSeconds"));
  return !holder.empty() && holder != identity_ && clock_.monotonic() - seenSince_ < duration;
}

Json LeaderElection::withHolder(const Json& lease, const std::string& holder) const {
  json::object spec = fields(lease, "spec");
  const std::string now = toMicroTime(clock_.now());
  if (!holder.empty() && holder != holderOf(lease)) {
    spec["acquireTime"] = now;
    spec["leaseTransitions"] = at(lease, "spec").is_null() ? 0 : number(lease, "spec", "leaseTransitions") + 1;
  }
  spec["holderIdentity"] = holder;
  spec["leaseDurationSeconds"] = leaseDuration.count();
  spec["renewTime"] = now;
  json::object changed = fields(lease);
  changed["spec"] = std::move(spec);
  return changed;
}

}  // namespace sw::kube
