#include "safety/forecast.hpp"

#include <algorithm>

namespace sw::safety {
namespace {

void handOver(Survey& survey, const MemberName& from, const Transfer& transfer) {
  for (Copy& copy : std::ranges::find(survey.shards, transfer.shard, &Shard::name)->copies)
    copy.leader = copy.member == transfer.to;
  for (Quorum& quorum : survey.quorums) {
    if (quorum.kind == Quorum::Kind::Leaders) std::ranges::replace(quorum.voters, from, transfer.to);
  }
}

void replace(Survey& survey, const MemberName& member) {
  const MemberName successor = "the successor of " + member;
  auto entry = survey.members.extract(member);
  entry.key() = successor;
  entry.mapped().nodeLeaving = false;
  survey.members.insert(std::move(entry));
  for (Shard& shard : survey.shards) {
    for (Copy& copy : shard.copies) {
      if (copy.member == member) copy.member = successor;
    }
  }
  for (Quorum& quorum : survey.quorums) std::ranges::replace(quorum.voters, member, successor);
}

}  // namespace

std::vector<Step> forecast(Survey survey, Ledger ledger, const Budget& budget, std::vector<MemberName> members) {
  for (const MemberName& member : members) survey.members.at(member).nodeLeaving = true;
  // Leaders first, while all that could take over, or must carry the handover out, is still up.
  std::ranges::sort(members, {}, [&](const MemberName& member) { return std::pair(!survey.leads(member), member); });
  std::vector<Step> steps;
  for (const MemberName& member : members) {
    const Disruption eviction{member, Cause::Eviction};
    Verdict verdict = judge(survey, ledger, budget, eviction);
    if (const auto* needed = std::get_if<HandOver>(&verdict)) {
      for (const Transfer& transfer : needed->transfers) handOver(survey, member, transfer);
      steps.push_back({member, verdict});
      verdict = judge(survey, ledger, budget, eviction);
    }
    if (std::holds_alternative<Allow>(verdict)) ledger.grant(eviction, "", {});
    if (std::holds_alternative<AddCopy>(verdict)) replace(survey, member);
    steps.push_back({member, std::move(verdict)});
  }
  return steps;
}

}  // namespace sw::safety
