#pragma once

#include <vector>

#include "safety/gate.hpp"

namespace sw::safety {

struct Step {
  MemberName member;
  Verdict verdict;
};

// What the gate would say if these members were evicted and none of them came back. Each handover and copy is taken
// to succeed, so a member's last step is an Allow, a Refuse, or an AddCopy, after which a new member stands in for it.
std::vector<Step> forecast(Survey survey, Ledger ledger, const Budget& budget, std::vector<MemberName> members);

}  // namespace sw::safety
