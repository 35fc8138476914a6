#pragma once

#include "sim/api_server.hpp"

namespace sw::sim {

// Adds a write to the story, if a person following the run would care about it.
void narrate(Stage& stage, const Change& change);

}  // namespace sw::sim
