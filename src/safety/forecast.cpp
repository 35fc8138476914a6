#include "safety/forecast.hpp"

#include <algorithm>
#include <tuple>

namespace sw::safety {
namespace {

class Forecast {
 public:
  Forecast(Survey survey, Ledger ledger, const Budget& budget)
      : survey_(std::move(survey)), ledger_(std::move(ledger)), budget_(budget) {}

  std::vector<Step> of(std::vector<MemberName> members) {
    for (const MemberName& member : members) survey_.members.at(member).nodeLeaving = true;
    // A drain asks for all at once, so this is the worst order: what needs no preparation goes first.
    std::ranges::sort(members, {}, [&](const MemberName& member) {
      return std::tuple(survey_.leads(member), !survey_.shardsOn(member).empty(), member);
    });
    std::vector<Step> copies;
    for (const MemberName& member : members) {
      const Verdict verdict = ask({member, Cause::Eviction});
      (std::holds_alternative<AddCopy>(verdict) ? copies : steps_).push_back({member, verdict});
      if (std::holds_alternative<Allow>(verdict)) takeDown(member);
    }
    for (const Step& copy : copies) {
      addSuccessor(copy.member);
      const Verdict verdict = ask({copy.member, Cause::Retire});
      steps_.push_back(std::holds_alternative<Refuse>(verdict) ? Step{copy.member, verdict} : copy);
      if (!std::holds_alternative<Refuse>(verdict)) remove(copy.member);
    }
    return std::move(steps_);
  }

 private:
  Verdict ask(const Disruption& disruption) {
    if (blind_) return *blind_;
    Verdict verdict = judge(survey_, ledger_, budget_, disruption);
    const auto* handOver = std::get_if<HandOver>(&verdict);
    if (handOver == nullptr) return verdict;
    for (const Transfer& transfer : handOver->transfers) {
      for (Copy& copy : std::ranges::find(survey_.shards, transfer.shard, &Shard::name)->copies)
        copy.leader = copy.member == transfer.to;
      for (Quorum& quorum : survey_.quorums) {
        if (quorum.kind == Quorum::Kind::Leaders) std::ranges::replace(quorum.voters, disruption.member, transfer.to);
      }
    }
    if (disruption.cause == Cause::Eviction) steps_.push_back({disruption.member, verdict});
    return judge(survey_, ledger_, budget_, disruption);
  }

  void takeDown(const MemberName& member) {
    ledger_.grant({member, Cause::Eviction}, "", {});
    survey_.members.at(member).presence = Presence::Gone;
    survey_.members.at(member).sighting = Unknown{"would be down", false, true};
    for (const Quorum& quorum : survey_.quorums) {
      const auto up =
          std::ranges::count_if(quorum.voters, [&](const MemberName& voter) { return survey_.healthy(voter); });
      if (budget_.bindsEvictions && quorum.kind == Quorum::Kind::Fixed && up < quorum.majority() &&
          std::ranges::count(quorum.voters, member) > 0) {
        blind_ = {Refuse::Rule::Unproven, "nothing can be proven once " + quorum.name + " are down with " + member};
      }
    }
  }

  void addSuccessor(const MemberName& member) {
    const MemberName successor = "the successor of " + member;
    survey_.members.at(member).unfenced = false;
    (survey_.members[successor] = survey_.members.at(member)).nodeLeaving = false;
    for (Shard& shard : survey_.shards) {
      if (shard.replicable && shard.copyOn(member) != nullptr) shard.copies.push_back({successor, Sync::InSync});
    }
    for (Quorum& quorum : survey_.quorums) {
      if (quorum.kind != Quorum::Kind::Leaders && std::ranges::count(quorum.voters, member) > 0)
        quorum.voters.push_back(successor);
    }
  }

  void remove(const MemberName& member) {
    survey_.members.erase(member);
    for (Shard& shard : survey_.shards)
      std::erase_if(shard.copies, [&](const Copy& copy) { return copy.member == member; });
    for (Quorum& quorum : survey_.quorums) std::erase(quorum.voters, member);
  }

  Survey survey_;
  Ledger ledger_;
  const Budget& budget_;
  std::vector<Step> steps_;
  std::optional<Refuse> blind_;  // Without its quorum, a cluster cannot be surveyed.
};

}  // namespace

std::vector<Step> forecast(Survey survey, Ledger ledger, const Budget& budget, std::vector<MemberName> members) {
  return Forecast(std::move(survey), std::move(ledger), budget).of(std::move(members));
}

}  // namespace sw::safety
