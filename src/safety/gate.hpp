#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "safety/budget.hpp"
#include "safety/ledger.hpp"
#include "safety/survey.hpp"

namespace sw::safety {

struct Allow {
  std::optional<std::string> downtime;  // What goes down with the member, where that cannot be helped.
};

struct Transfer {
  std::string shard;
  MemberName to;
};

// The member leads. Hand over, and ask again.
struct HandOver {
  std::vector<Transfer> transfers;

  std::vector<MemberName> targets() const;
};

// Even a healthy cluster has no room for this. Copy the member's data elsewhere, and ask again.
struct AddCopy {
  std::string why;
};

struct Refuse {
  enum class Rule { StaleSurvey, Reserved, Unsettled, LastCopy, Budget, Quorum, NoSuccessor, Unproven };

  Rule rule;
  std::string reason;
  std::optional<MemberName> waitingFor;
};

using Verdict = std::variant<Allow, HandOver, AddCopy, Refuse>;

// May this member's pod go now? Every roll, eviction and retirement asks here.
Verdict judge(const Survey& survey, const Ledger& ledger, const Budget& budget, const Disruption& disruption);

// May this member give up its copy of one shard, and run on?
Verdict judgeRelease(const Survey& survey, const Ledger& ledger, Budget budget, const Shard& shard,
                     const MemberName& member);

// The verdict in one word: its type, or the rule that refuses.
std::string_view keyword(const Verdict& verdict);

// The verdict as a sentence for the person who is waiting for it.
std::string explain(const Verdict& verdict);

}  // namespace sw::safety
