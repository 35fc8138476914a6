#pragma once

#include "sim/simulation.hpp"

namespace sw::sim {

// With the faults over: the cluster must reach its spec, look like one that was created with it, and be left alone.
void expectConvergence(Simulation& sim);

}  // namespace sw::sim
