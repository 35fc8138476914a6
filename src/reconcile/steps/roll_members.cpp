#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <ranges>
#include <tuple>

#include "reconcile/progress.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

class Roll {
 public:
  Roll(Plan& plan, const Pool& pool)
      : plan_(plan),
        world_(plan.world),
        pool_(pool),
        proven_(isProven(world_, pool)),
        fallback_(fallbackInputs(world_, pool)) {}

  void advance() {
    if (!pool_.objection.empty())
      return plan_.stallOn("InvalidConfig", pool_.objection + ". No member was touched. Correct it");
    std::vector<api::Member> due = membersDue();
    if (due.empty()) return;
    const std::string progress = fmt::format("rolling {} more of pool {}", due.size(), pool_.name);
    if (world_.cluster.holdRollout) return plan_.waitFor(progress + " is held by shardwarden.io/hold-rollout");
    if (const std::optional<std::string> reason = reasonToWait()) {
      std::erase_if(due, [&](const api::Member& member) { return !isFailing(member) && !isUnderWay(member); });
      note(*reason);
    }
    if (const auto refusal = world_.podRefusal.find(pool_.name); refusal != world_.podRefusal.end()) {
      const std::string message = "the API server does not take the new pod: " + refusal->second.message;
      if (refusal->second.kind != Error::Kind::Rejected) return plan_.waitFor(message);
      return plan_.stallOn("PodRejected", message + ". No member was touched. Correct the spec, or what rejects it");
    }
    for (const api::Member& member : due) {
      if (isUnderWay(member) || (hasRoom(member) && isItsTurn(member, due))) take(member);
    }
    plan_.waitFor(progress + (blocker_.empty() ? "" : ": " + blocker_));
  }

 private:
  std::optional<std::string> reasonToWait() const {
    for (const api::Member& member : plan_.status.members) {
      if (member.pool == pool_.rollsAfter && (isOutdated(world_, member) || isUnderWay(member))) {
        return fmt::format("pool {} goes first", member.pool);
      }
    }
    // It runs, and may hold a copy of anything.
    for (const auto& [name, member] : world_.survey.members) {
      const auto* unknown = std::get_if<safety::Unknown>(&member.sighting);
      if (member.pool == pool_.name && member.presence == safety::Presence::Ready && unknown &&
          !unknown->accountedFor) {
        return name + " " + unknown->why;
      }
    }
    return std::nullopt;
  }

  bool goesLast(const api::Member& member) const { return world_.findings->members.at(member.name).goesLast; }

  bool isDue(const api::Member& member) const {
    if (member.leaving) return false;
    if (plan_.unwanted.contains(member.name)) return awaitsCure(member);
    return awaitsCure(member) || (world_.wantsShardOf(member) && !isSuperseded(world_, plan_.status, member) &&
                                  (isOutdated(world_, member) || hasWrongStorage(world_, member)));
  }

  // It restarts in place even if it is to go, since its data cannot be copied off until it runs.
  bool awaitsCure(const api::Member& member) const {
    return isFailing(member) && (isOutdated(world_, member) || isOverlooked(*world_.pod(member.name)));
  }

  // When a pod that repelled it goes, the scheduler of Kubernetes 1.34 takes five minutes to look at it again.
  // A new pod gets its turn at once.
  bool isOverlooked(const Pod& pod) const {
    const auto isPlacedSince = [&](const Pod& other) {
      return other.seat.pool == pool_.name && !other.node.empty() && other.created >= pod.created;
    };
    return pod.trouble->message.contains("existing pods anti-affinity") &&
           std::ranges::any_of(std::views::values(world_.pods), isPlacedSince);
  }

  // The best canary comes first: one that is broken anyway, else a follower that can come back where it is.
  std::vector<api::Member> membersDue() const {
    std::vector<api::Member> due;
    for (const api::Member& member : plan_.status.members) {
      if (member.pool == pool_.name && world_.survey.members.contains(member.name) && isDue(member))
        due.push_back(member);
    }
    std::ranges::sort(due, {}, [&](const api::Member& member) {
      return std::tuple(!isFailing(member), goesLast(member), world_.survey.leads(member.name),
                        world_.survey.members.at(member.name).nodeLeaving || !world_.survey.healthy(member.name),
                        member.index);
    });
    return due;
  }

  // It is broken, and not on inputs that work for others, so new inputs cannot make it worse.
  bool isFailing(const api::Member& member) const {
    const Pod* pod = world_.livePod(member.name);
    return pod != nullptr && pod->trouble && (pod->inputs != fallback_ || !member.admitted);
  }

  bool isUnderWay(const api::Member& member) const {
    const safety::Entry* entry = plan_.status.ledger.find(member.name);
    return (entry != nullptr && entry->cause == safety::Cause::Roll) ||
           (!member.replaces.empty() && plan_.status.member(member.replaces) != nullptr);
  }

  bool hasRoom(const api::Member& member) {
    const std::vector<api::Member>& members = plan_.status.members;
    const auto underWay = [&](const api::Member& other) { return isUnderWay(other); };
    if (isFailing(member)) return true;
    if (std::ranges::count_if(members, underWay) >=
        world_.cluster.spec.rollout.maxParallel.value_or(std::numeric_limits<int>::max())) {
      return false;
    }
    const auto canary = std::ranges::find_if(members, [&](const api::Member& other) {
      return other.pool == pool_.name && !other.leaving && (isUnderWay(other) || isCurrent(world_, other));
    });
    if (proven_ || canary == members.end()) return true;
    note(fmt::format("{} goes first", canary->name));
    return false;
  }

  // Leaders go last, so that each shard hands over once.
  bool isItsTurn(const api::Member& member, const std::vector<api::Member>& due) const {
    if (isFailing(member)) return true;
    if (goesLast(member)) {
      const auto isReplacing = [&](const api::Member& other) {
        return other.pool == pool_.name && plan_.status.member(other.replaces) != nullptr;
      };
      return std::ranges::all_of(due, [&](const api::Member& other) { return goesLast(other); }) &&
             std::ranges::none_of(plan_.status.members, isReplacing);
    }
    if (!world_.survey.leads(member.name)) return true;
    const std::vector<const safety::Shard*> shards = world_.survey.shardsOn(member.name);
    return std::ranges::none_of(due, [&](const api::Member& other) {
      const auto isShared = [&](const safety::Shard* shard) { return shard->copyOn(other.name) != nullptr; };
      return !goesLast(other) && std::ranges::any_of(shards, isShared) && !world_.survey.leads(other.name);
    });
  }

  void take(const api::Member& member) {
    const bool wouldLoseItsCopy =
        member.ephemeral && (pool_.rostered || (!world_.isExpendable(member) && world_.survey.healthy(member.name)));
    if (!awaitsCure(member) && (hasWrongStorage(world_, member) || wouldLoseItsCopy)) return replace(member);
    const safety::Verdict verdict = plan_.disrupt({member.name, safety::Cause::Roll});
    if (std::holds_alternative<safety::AddCopy>(verdict)) return replace(member);
    if (!std::holds_alternative<safety::Allow>(verdict)) return note(explain(verdict));
    plan_.notices.push_back({false, "Restarting", member.name + " restarts to take on the new spec"});
    plan_.remove(kube::pods, *world_.pod(member.name));
  }

  // A shard or a quorum grows by one member at a time. Nothing grows while it has one to spare, or the successor
  // would be taken for that one. A member that never joined is in nobody's way.
  void replace(const api::Member& member) {
    const bool manyAtOnce = !pool_.shards && !pool_.quorum;
    const auto others = std::ranges::count_if(plan_.status.members, [&](const api::Member& other) {
      return other.pool == member.pool && other.shard == member.shard &&
             !(manyAtOnce && successorOf(plan_.status, other));
    });
    if (others <= pool_.copies || !member.admitted) plan_.addMember(pool_, member.shard, member.name);
  }

  void note(std::string blocker) {
    if (blocker_.empty()) blocker_ = std::move(blocker);
  }

  Plan& plan_;
  const World& world_;
  const Pool& pool_;
  const bool proven_;
  const std::optional<std::string> fallback_;
  std::string blocker_;
};

}  // namespace

void rollMembers(Plan& plan) {
  for (const Pool& pool : plan.world.pools) Roll(plan, pool).advance();
}

}  // namespace sw::reconcile
