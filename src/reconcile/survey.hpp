#pragma once

#include "reconcile/world.hpp"

// The world in the words of the gate.
namespace sw::reconcile {

// How many copies the shard should have once the move has ended.
int wantedAfter(const Mover& mover, const safety::Shard& shard, const api::Move& move);

// Joins the engine's findings with what Kubernetes knows, for the gate.
safety::Survey surveyOf(const World& world);
safety::Budget budgetOf(const World& world);

}  // namespace sw::reconcile
