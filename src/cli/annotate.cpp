#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cli/session.hpp"
#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"

// `restart` and `replace` only set an annotation. The operator does the rest, through the gate.
namespace sw::cli {
namespace {

struct Change {
  const char* annotation;
  std::string value;
  std::string outcome;
};

// A list in an annotation gains an entry, and loses those that no longer mean anything.
std::string extended(const std::vector<std::string>& list, const std::string& added,
                     const std::set<std::string>& meaningful) {
  std::set<std::string> kept{added};
  for (const std::string& entry : list) {
    if (meaningful.contains(entry)) kept.insert(entry);
  }
  return fmt::format("{}", fmt::join(kept, ","));
}

Result<std::set<std::string>> membersIncluding(const Found& found, const std::string& wanted) {
  std::set<std::string> names;
  for (const api::Member& member : found.cluster.status.members) names.insert(member.name);
  if (names.contains(wanted)) return names;
  return fail(fmt::format("{} has no member named \"{}\"; it has {}", found.title(), wanted,
                          names.empty() ? "none yet" : fmt::format("{}", fmt::join(names, ", "))));
}

Task<Result<Change>> restarting(Session& session, const Options& options, const Found& found) {
  if (options.member.empty()) {
    const Time now = session.clock().now();
    // With its fraction, so that two restarts in one second are two.
    const std::string stamp =
        fmt::format("{}.{:03}Z", toRfc3339(now).substr(0, 19), now.time_since_epoch().count() % 1000);
    co_return Change{api::annotation::restartedAt, stamp, found.title() + " is to be restarted"};
  }
  if (const auto members = membersIncluding(found, options.member); !members)
    co_return std::unexpected(members.error());
  const auto pods = co_await session.list(kube::pods, found.cluster.ns,
                                          fmt::format("{}={}", reconcile::label::cluster, found.cluster.name));
  if (!pods) co_return std::unexpected(pods.error());
  std::set<std::string> uids;
  std::string uid;
  for (const Json& pod : *pods) {
    uids.insert(text(pod, "metadata", "uid"));
    if (text(pod, "metadata", "name") == options.member) uid = text(pod, "metadata", "uid");
  }
  if (uid.empty()) co_return fail(options.member + " has no pod to restart");
  co_return Change{api::annotation::restartPods, extended(found.cluster.toRestart, uid, uids),
                   options.member + " is to be restarted"};
}

Task<Result<Change>> replacing(Session& /*session*/, const Options& options, const Found& found) {
  const auto members = membersIncluding(found, options.member);
  if (!members) co_return std::unexpected(members.error());
  if (options.acceptDataLoss) {
    co_return Change{api::annotation::acceptDataLoss, extended(found.cluster.lossAccepted, options.member, *members),
                     options.member + " is to be replaced, and whatever it alone holds is given up"};
  }
  co_return Change{api::annotation::replace, extended(found.cluster.toReplace, options.member, *members),
                   options.member + " is to be replaced"};
}

void tell(const Options& options, const api::Cluster& cluster, const Change& change) {
  if (options.json()) {
    return fmt::print("{}\n", serialize(json::object{{"kind", cluster.kind},
                                                     {"namespace", cluster.ns},
                                                     {"name", cluster.name},
                                                     {"annotation", change.annotation},
                                                     {"value", change.value}}));
  }
  const bool held = cluster.holdRollout && std::string_view(change.annotation).contains("restart");
  const char* condition = cluster.spec.paused ? ", once spec.paused is removed"
                          : held              ? ", once shardwarden.io/hold-rollout is removed"
                                              : "";
  fmt::print("{}{}. Follow it with: kubectl shardwarden status {} -n {} --watch\n", change.outcome, condition,
             cluster.name, cluster.ns);
}

// The list may be someone else's too, so the write is a compare-and-swap, which a busy status makes fail now and then.
template <auto decide>
Task<Result<int>> annotate(Session& session, const Options& options) {
  for (int attemptsLeft = 20;; --attemptsLeft) {
    const Result<Found> found = co_await session.cluster();
    if (!found) co_return std::unexpected(found.error());
    const Result<Change> change = co_await decide(session, options, *found);
    if (!change) co_return std::unexpected(change.error());
    json::object metadata{{"annotations", json::object{{change->annotation, change->value}}}};
    if (!options.member.empty()) metadata["resourceVersion"] = found->cluster.resourceVersion;
    const Result<Json> patched =
        co_await session.api().send({kube::Verb::Merge, found->ref(), json::object{{"metadata", metadata}}});
    if (failedWith(patched, Error::Kind::Conflict) && attemptsLeft > 0) continue;
    if (!patched) co_return std::unexpected(patched.error());
    tell(options, found->cluster, *change);
    co_return 0;
  }
}

}  // namespace

Result<int> restart(const Options& options) { return inSession(options, annotate<restarting>); }
Result<int> replace(const Options& options) { return inSession(options, annotate<replacing>); }

}  // namespace sw::cli
