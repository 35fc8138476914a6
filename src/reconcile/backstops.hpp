#pragma once

#include <map>
#include <string>
#include <vector>

#include "reconcile/world.hpp"

namespace sw::reconcile {

// A PodDisruptionBudget, behind the gate.
struct Backstop {
  StringMap selector;
  int minAvailable = 0;
  std::vector<std::string> members;
};

// By name. Each member has exactly one.
std::map<std::string, Backstop> backstopsOf(const World& world, const api::Status& status);

}  // namespace sw::reconcile
