#pragma once

#include <set>
#include <string>
#include <vector>

#include "reconcile/world.hpp"

namespace sw::cli {

// What it would mean for one cluster if some nodes were down together. Each entry is a sentence.
struct Outlook {
  std::vector<std::string> members;  // Those on the nodes.
  std::vector<std::string> handOvers;
  std::vector<std::string> copies;
  std::vector<std::string> downtime;
  std::vector<std::string> obstacles;
  std::vector<std::string> stale;
};

// Asks the gate, with the survey that the status shows. The world needs its engine, cluster, pods and nodes.
Outlook outlookFor(reconcile::World& world, const std::set<std::string>& nodes);

}  // namespace sw::cli
