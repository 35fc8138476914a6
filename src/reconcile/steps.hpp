#pragma once

#include "reconcile/plan.hpp"

// The steps of a plan, each in a file of its name. None does I/O.
namespace sw::reconcile {

// Takes back the pods and claims that the status does not know. True if there were any.
bool adoptMembers(Plan& plan);
// Ends the ledger's entries that have run their course.
void settleLedger(Plan& plan);
// Keeps each pod's role label, and its other marks, true.
void labelPods(Plan& plan);
// Records that a member may be given data, before the engine gives it any.
void admitMembers(Plan& plan);
void keepCredentials(Plan& plan);
void keepServices(Plan& plan);
void keepBudgets(Plan& plan);
void keepNetworkPolicy(Plan& plan);
// Adds the members that are lacking, and asks the gate for those that are spare or superseded.
void resizeGroups(Plan& plan);
// Takes leaving members through their last steps.
void retireMembers(Plan& plan);
// Restarts or replaces outdated members: a canary, then all that the gate allows.
void rollMembers(Plan& plan);
// Where shards can lie on any member: empties the unwanted members, fills new ones, and keeps the zones balanced.
void chooseMoves(Plan& plan);
// Takes each move a step further: add a copy, wait until it is in sync, hand over, remove the old one.
void moveCopies(Plan& plan);
// Carries out the handovers in the ledger.
void handOverLeaders(Plan& plan);
void keepVolumes(Plan& plan);
void keepPods(Plan& plan);
// Writes the members' states and the conditions.
void report(Plan& plan);

}  // namespace sw::reconcile
