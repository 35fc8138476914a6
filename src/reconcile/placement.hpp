#pragma once

#include <string>

#include "reconcile/world.hpp"

namespace sw::reconcile {

// The part of a pod's spec that keeps copies apart.
Json placementOf(const World& world, const api::Member& member, const api::Placement& placement);

// Keeps a pod to the nodes that have the label for exclusion, and a successor to its predecessor's zone.
void confineToNodes(Json& podSpec, const World& world, const api::Member& member, const api::Placement& placement);

// The zone of the member's node; empty if it has none.
std::string zoneOf(const World& world, const std::string& member);

// The volume is tied to one machine, whose Node has been deleted. A zone's disk is not, though its zone be empty.
bool isStranded(const Json& volume, const Claim& claim, const Nodes& nodes);

// The field at fault, the numbers and the way out.
std::string explainUnschedulable(const World& world, const api::Member& member, const Trouble& trouble);

}  // namespace sw::reconcile
