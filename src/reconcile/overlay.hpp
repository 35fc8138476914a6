#pragma once

#include "base/json.hpp"

namespace sw::reconcile {

// Merges `over` into `base` as people expect of a pod template: objects by key, and containers, volumes, variables,
// mounts and ports by what identifies them. Constraints on placement add up. Any other list replaces.
void overlay(Json& base, const Json& over);

}  // namespace sw::reconcile
