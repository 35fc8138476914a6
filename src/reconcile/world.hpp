#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "reconcile/engine.hpp"
#include "reconcile/objects.hpp"

namespace sw::reconcile {

using Nodes = std::map<std::string, Node>;

// One cluster, and all that bears on it, at one moment. A plan is made from this alone.
struct World {
  const Engine* engine = nullptr;
  api::Cluster cluster;
  Time now;
  std::string operatorNamespace;
  std::map<std::string, Pod> pods;
  std::map<std::string, Claim> claims;
  std::map<kube::Ref, Child> children;
  std::shared_ptr<const Nodes> nodes;
  Materials materials;
  std::vector<Pool> pools;
  std::unique_ptr<const Findings> findings;
  safety::Survey survey;
  safety::Budget budget;

  // Only the reconciler finds these out.
  std::set<std::string> confirmedPods;      // An uncached read after the survey showed the same pod.
  bool budgetsConfirmed = false;            // The disruption budgets among the children come from an uncached read.
  std::map<std::string, Error> podRefusal;  // By pool: why the API server would not take its new pod.
  std::set<std::string> expandableClasses;
  std::set<std::string> strandedClaims;  // Their volumes are on nodes that have been deleted.
  std::vector<std::string> freshPasswords;

  const Pod* pod(const std::string& member) const;
  const Pod* livePod(const std::string& member) const;  // Not terminating or finished.
  const Claim* claim(const std::string& member) const;
  const Child* child(const kube::Resource& resource, const std::string& name) const;
  const Node* node(const std::string& name) const;
  const Node* nodeOf(const std::string& member) const;
  const Pool& pool(const std::string& name) const;

  // These leave out the members that are leaving.
  int sizeOf(const std::string& pool) const;
  std::vector<std::string> admittedTo(const std::string& pool) const;

  // Where the member's server is. An Error completes "<member> ...".
  Result<const Pod*> runningPod(const std::string& member) const;

  // The spec has room for the member's shard.
  bool wantsShardOf(const api::Member& member) const;
  // The user has given up the member's data.
  bool isExpendable(const api::Member& member) const;
  // The member's pod cannot run for now.
  bool isStuck(const std::string& member) const;
};

}  // namespace sw::reconcile
