#pragma once

#include <string>
#include <utility>

#include "engines/solr/spec.hpp"
#include "reconcile/plan.hpp"

namespace sw::solr {

inline constexpr auto poolName = "solr";
inline constexpr auto defaultUsername = "admin";

reconcile::Pool poolOfNodes(const api::Cluster& cluster, const reconcile::Materials& materials, const Spec& spec);
Json nodeSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs);

// The user and password for ZooKeeper; both empty if it needs none.
std::pair<std::string, std::string> zookeeperLogin(const reconcile::World& world, const Spec& spec);

// `files` are those beyond the ones that never change.
void keepMountedFiles(reconcile::Plan& plan, const Spec& spec, StringMap files);

}  // namespace sw::solr
