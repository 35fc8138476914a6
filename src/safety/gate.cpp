#include "safety/gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace sw::safety {
namespace {

using Rule = Refuse::Rule;

// One question to the gate. Each rule returns a verdict to end the matter, or nothing to pass it on.
class Hearing {
 public:
  Hearing(const Survey& survey, const Ledger& ledger, const Budget& budget, const Disruption& disruption)
      : survey_(survey),
        ledger_(ledger),
        budget_(budget),
        name_(disruption.member),
        member_(survey.members.at(name_)),
        shards_(survey.shardsOn(name_)),
        healthy_(survey.healthy(name_)),
        retires_(disruption.cause == Cause::Retire),
        destroys_((retires_ || !member_.durable) && !member_.expendable),
        budgeted_(budget.bindsEvictions || disruption.cause != Cause::Eviction) {}

  Verdict verdict() {
    static constexpr std::array rules{
        &Hearing::whatNeverJoinedMayGo,     &Hearing::unbudgetedRestartMayGo, &Hearing::handOverTargetStays,
        &Hearing::destroyNeedsProof,        &Hearing::whatIsDownMayGo,        &Hearing::whatItHoldsMustBeKnown,
        &Hearing::changesUnderWayEndFirst,  &Hearing::shardsKeepTheirCopies,  &Hearing::poolKeepsItsBudget,
        &Hearing::quorumsKeepTheirMajority, &Hearing::leaderHandsOverFirst,
    };
    for (const auto rule : rules) {
      if (Ruling ruling = (this->*rule)()) return *std::move(ruling);
    }
    return Allow{downtime_};
  }

 private:
  using Ruling = std::optional<Verdict>;

  Ruling whatNeverJoinedMayGo() { return member_.admitted ? Ruling{} : Allow{}; }

  Ruling unbudgetedRestartMayGo() { return budgeted_ || destroys_ ? Ruling{} : Allow{}; }

  Ruling handOverTargetStays() {
    const Entry* entry = ledger_.reserving(name_);
    if (entry == nullptr || (isDown() && !destroys_)) return {};
    const std::string where = shards_.empty() ? "" : fmt::format("shard {} is changing leader: ", shards_[0]->name);
    return Refuse{Rule::Reserved, fmt::format("{}{} is taking over from {}", where, name_, entry->member),
                  entry->member};
  }

  Ruling destroyNeedsProof() {
    if (!destroys_) return {};
    for (const Shard* shard : shards_) {
      if (othersServing(*shard) > 0 || shard->derived) continue;
      if (shard->replicable && shard->copies.size() == 1 && shard->copies[0].sync == Sync::InSync) {
        return AddCopy{fmt::format("{} holds the only copy of shard {}", name_, shard->name)};
      }
      return refusal(Rule::LastCopy, fmt::format("shard {} would have no copy in sync", shard->name), holders(*shard));
    }
    const auto* unknown = std::get_if<Unknown>(&member_.sighting);
    if (unknown == nullptr && member_.unfenced) return AddCopy{name_ + " takes new data that would go with its pod"};
    if (unknown == nullptr || unknown->accountedFor) return {};
    return Refuse{Rule::Unproven, fmt::format("{} may hold data that exists nowhere else: it {}", name_, unknown->why)};
  }

  // This is how a corrected spec heals a crash-looping pod.
  Ruling whatIsDownMayGo() { return isDown() ? Allow{} : Ruling{}; }

  // The rules below go by its copies and votes, and would find nothing to object to where those are not known.
  Ruling whatItHoldsMustBeKnown() {
    const auto* unknown = std::get_if<Unknown>(&member_.sighting);
    if (unknown == nullptr || unknown->accountedFor) return {};
    return Refuse{Rule::Unproven, fmt::format("what {} holds is not known: it {}", name_, unknown->why)};
  }

  Ruling changesUnderWayEndFirst() {
    for (const Shard* shard : shards_) {
      if (shard->unsettled && !hasNotLoaded(*shard))
        return Refuse{Rule::Unsettled, fmt::format("shard {} {}", shard->name, *shard->unsettled)};
    }
    return {};
  }

  Ruling shardsKeepTheirCopies() {
    if (!budgeted_) return {};
    for (const Shard* shard : shards_) {
      if (hasNotLoaded(*shard)) continue;
      const int serving = othersServing(*shard);
      const bool limited = budget_.scope == Budget::Scope::Shard && !costsNothing(holders(*shard));
      int needed = std::max(1, limited ? budget_.limit.minAvailable(shard->wanted) : 1);
      if (healthy_) needed = std::max(needed, std::min(shard->fewest, shard->wanted));
      if (mayGoWithoutCopying() || (!shard->replicable && !destroys_)) needed = std::min(needed, shard->wanted - 1);
      if (serving == 0 && needed == 0) downtime_ = fmt::format("shard {} has no other copy", shard->name);
      if (serving >= needed) continue;
      const bool hasSource = serving > 0 || shard->copyOn(name_)->sync == Sync::InSync;
      if (shard->replicable && hasSource && needed >= shard->wanted && std::ssize(shard->copies) <= shard->wanted) {
        return AddCopy{serving == 0 ? fmt::format("{} holds the only copy of shard {}", name_, shard->name)
                                    : fmt::format("shard {} has no room in its budget", shard->name)};
      }
      return serving == 0 ? refusal(Rule::LastCopy, fmt::format("shard {} would have no copy in sync", shard->name),
                                    holders(*shard))
                          : refusal(Rule::Budget, fmt::format("shard {} has no room in its budget", shard->name),
                                    holders(*shard));
    }
    return {};
  }

  Ruling poolKeepsItsBudget() {
    if (!budgeted_ || budget_.scope != Budget::Scope::Pool || member_.pool != budget_.pool) return {};
    std::vector<MemberName> pool;
    for (const auto& [name, member] : survey_.members) {
      if (member.pool == budget_.pool) pool.push_back(name);
    }
    int needed = budget_.limit.minAvailable(budget_.poolSize);
    if (mayGoWithoutCopying()) needed = std::min(needed, budget_.poolSize - 1);
    if (othersUp(pool) >= needed || costsNothing(pool)) return {};
    const std::string why = "the cluster has no room in its budget";
    if (needed >= budget_.poolSize && std::ssize(pool) <= budget_.poolSize) return AddCopy{why};
    return refusal(Rule::Budget, why, pool);
  }

  Ruling quorumsKeepTheirMajority() {
    if (!budgeted_) return {};
    for (const Quorum& quorum : survey_.quorums) {
      if (std::ranges::count(quorum.voters, name_) == 0) continue;
      if (Ruling ruling = keepsMajority(quorum)) return ruling;
    }
    return {};
  }

  Ruling keepsMajority(const Quorum& quorum) {
    const int others = othersUp(quorum.voters);
    const auto handOver = std::ranges::find_if(ledger_.entries, [&](const Entry& entry) {
      return entry.member != name_ && !entry.handOverTo.empty() &&
             (quorum.kind == Quorum::Kind::Arbiters || std::ranges::count(quorum.voters, entry.member) > 0);
    });
    const bool quiet = handOver == ledger_.entries.end();
    if (quorum.kind == Quorum::Kind::Arbiters && !quiet) {
      return Refuse{Rule::Reserved, fmt::format("{} are moving leadership off {}", quorum.name, handOver->member),
                    handOver->member};
    }
    if (others >= quorum.majority()) return {};
    // A handover takes no voter down, so one at a time needs no slack.
    if (quorum.kind == Quorum::Kind::Leaders && !downtime_ && quiet && others + 1 >= quorum.majority()) return {};
    // One or two voters have no slack to wait for.
    const int size = static_cast<int>(quorum.voters.size());
    if (size <= 2 && (others == size - 1 || costsNothing(quorum.voters)) && (size == 2 || !destroys_)) {
      if (!downtime_ && !retires_) downtime_ = fmt::format("{} are too few to keep a majority", quorum.name);
      return {};
    }
    return refusal(Rule::Quorum, fmt::format("{} would lose their majority", quorum.name), quorum.voters);
  }

  Ruling leaderHandsOverFirst() {
    HandOver handOver;
    for (const Shard* shard : shards_) {
      if (!shard->copyOn(name_)->leader || othersServing(*shard) == 0) continue;
      const Copy* heir = bestHeir(*shard);
      if (heir->electable && serves(*heir)) {
        handOver.transfers.push_back({shard->name, heir->member});
        continue;
      }
      const std::string why = absence(heir->member).value_or(heir->member + " does not yet reach all of its peers");
      return Refuse{Rule::NoSuccessor, fmt::format("shard {} cannot change leader: {}", shard->name, why),
                    heir->member};
    }
    if (handOver.transfers.empty()) return {};
    return arbitersAreAtHand().value_or(handOver);
  }

  // One that has been let go, and is still running, may be the one to carry the handover out.
  Ruling arbitersAreAtHand() const {
    for (const Quorum& quorum : survey_.quorums) {
      const auto aboutToGo = [&](const MemberName& voter) {
        const auto found = survey_.members.find(voter);
        return ledger_.find(voter) && found != survey_.members.end() && found->second.presence == Presence::Ready;
      };
      if (quorum.kind == Quorum::Kind::Arbiters &&
          (othersUp(quorum.voters) < quorum.majority() || std::ranges::any_of(quorum.voters, aboutToGo))) {
        return refusal(Rule::Quorum, fmt::format("{} cannot move leadership now", quorum.name), quorum.voters);
      }
    }
    return {};
  }

  // A reserved target stays the choice even when it has become unfit: its promotion may still be under way.
  const Copy* bestHeir(const Shard& shard) const {
    const Entry* own = ledger_.find(name_);
    const auto merit = [&](const Copy& copy) {
      const bool reserved = own != nullptr && std::ranges::count(own->handOverTo, copy.member) > 0;
      const bool serving = copy.member != name_ && serves(copy);
      return std::tuple(reserved, serving, serving && copy.electable,
                        serving && !survey_.members.at(copy.member).nodeLeaving);
    };
    return &*std::ranges::max_element(shard.copies, {}, merit);
  }

  bool isDown() const {
    const auto* unknown = std::get_if<Unknown>(&member_.sighting);
    return member_.presence != Presence::Ready && unknown != nullptr && !unknown->seenByPeers;
  }

  // The server runs without this shard, so a restart takes nothing from it, and may be its cure.
  bool hasNotLoaded(const Shard& shard) const {
    return !destroys_ && std::holds_alternative<Known>(member_.sighting) && shard.copyOn(name_)->sync == Sync::Down;
  }

  bool mayGoWithoutCopying() const {
    return !destroys_ && ((budget_.allowDowntime && !retires_) || (member_.expendable && !member_.durable));
  }

  // A member that is unavailable already takes nothing from its group by going. As it may merely have lagged for a
  // moment, that holds only while no other disruption counts on it.
  bool costsNothing(const std::vector<MemberName>& group) const {
    const auto listed = [&](const MemberName& member) { return ledger_.find(member) != nullptr; };
    // One that is ready and merely out of our reach may well be serving.
    const bool mayServe = member_.presence == Presence::Ready && std::holds_alternative<Unknown>(member_.sighting);
    return !healthy_ && !mayServe && (listed(name_) || std::ranges::none_of(group, listed));
  }

  // Why a member cannot be counted on. It is worked out once, however many shards ask.
  const std::optional<std::string>& absence(const MemberName& member) const {
    const auto [known, isNew] = absences_.try_emplace(member);
    if (isNew) known->second = findAbsence(member);
    return known->second;
  }

  // The ledger overrules the survey.
  std::optional<std::string> findAbsence(const MemberName& member) const {
    const Entry* entry = ledger_.find(member);
    // A sidecar that fails in every pod could never be corrected, unless such pods may count on each other.
    const bool alike = member_.presence == Presence::Unready && std::holds_alternative<Known>(member_.sighting);
    std::optional<std::string> ailment = alike ? survey_.serversAilment(member) : survey_.ailment(member);
    if (entry == nullptr || ailment) return ailment;
    switch (entry->cause) {
      case Cause::Eviction: return member + " is being evicted";
      case Cause::Roll: return member + " is being restarted";
      case Cause::Retire: return member + " is being retired";
    }
    std::unreachable();
  }

  bool serves(const Copy& copy) const { return copy.sync == Sync::InSync && !absence(copy.member); }

  int othersServing(const Shard& shard) const {
    return static_cast<int>(
        std::ranges::count_if(shard.copies, [&](const Copy& copy) { return copy.member != name_ && serves(copy); }));
  }

  int othersUp(const std::vector<MemberName>& group) const {
    return static_cast<int>(
        std::ranges::count_if(group, [&](const MemberName& member) { return member != name_ && !absence(member); }));
  }

  static std::vector<MemberName> holders(const Shard& shard) {
    std::vector<MemberName> names;
    names.reserve(shard.copies.size());
    for (const Copy& copy : shard.copies) names.push_back(copy.member);
    return names;
  }

  // Names the member of the group that is being waited for.
  Refuse refusal(Rule rule, const std::string& what, const std::vector<MemberName>& group) const {
    for (const MemberName& member : group) {
      if (member == name_) continue;
      if (const auto& why = absence(member)) return {rule, fmt::format("{}: {}", what, *why), member};
    }
    const auto* unknown = std::get_if<Unknown>(&member_.sighting);
    return {rule, fmt::format("{}: no other member can stand in for {}{}", what, name_,
                              unknown == nullptr ? "" : ", which " + unknown->why)};
  }

  const Survey& survey_;
  const Ledger& ledger_;
  const Budget& budget_;
  const MemberName& name_;
  const Member& member_;
  const std::vector<const Shard*> shards_;
  const bool healthy_;
  const bool retires_;
  const bool destroys_;  // Data that the user wants goes with the pod. Storage decides this, never the caller.
  const bool budgeted_;
  std::optional<std::string> downtime_;
  mutable std::map<MemberName, std::optional<std::string>> absences_;
};

}  // namespace

std::vector<MemberName> HandOver::targets() const {
  std::vector<MemberName> names;
  names.reserve(transfers.size());
  for (const Transfer& transfer : transfers) names.push_back(transfer.to);
  return names;
}

Verdict judge(const Survey& survey, const Ledger& ledger, const Budget& budget, const Disruption& disruption) {
  if (survey.ledgerEpoch != ledger.epoch) return Refuse{Rule::StaleSurvey, "the cluster is being surveyed again"};
  if (!survey.members.contains(disruption.member)) {
    return Refuse{Rule::Unproven, disruption.member + " is not on record as a member yet"};
  }
  return Hearing(survey, ledger, budget, disruption).verdict();
}

Verdict judgeRelease(const Survey& survey, const Ledger& ledger, Budget budget, const Shard& shard,
                     const MemberName& member) {
  // The member stays up, so no quorum is touched, nor the budget of its pool.
  if (budget.scope == Budget::Scope::Pool) budget = {};
  Survey alone{survey.members, {shard}, {}, survey.ledgerEpoch};
  if (alone.members.contains(member)) alone.members.at(member).unfenced = false;
  return judge(alone, ledger, budget, {member, Cause::Retire});
}

std::string_view keyword(const Verdict& verdict) {
  static constexpr std::array types{"Allow", "HandOver", "AddCopy"};
  static constexpr std::array rules{"StaleSurvey", "Reserved", "Unsettled",   "LastCopy",
                                    "Budget",      "Quorum",   "NoSuccessor", "Unproven"};
  const auto* refuse = std::get_if<Refuse>(&verdict);
  return refuse == nullptr ? types.at(verdict.index()) : rules.at(std::to_underlying(refuse->rule));
}

std::string explain(const Verdict& verdict) {
  if (const auto* refuse = std::get_if<Refuse>(&verdict)) return refuse->reason;
  if (const auto* addCopy = std::get_if<AddCopy>(&verdict)) return addCopy->why + ", so its data is copied first";
  if (const auto* handOver = std::get_if<HandOver>(&verdict)) {
    const Transfer& first = handOver->transfers.front();
    return fmt::format("shard {} is being handed over to {}", first.shard, first.to);
  }
  return "it may go";
}

}  // namespace sw::safety
