#pragma once

#include <string>

#include "reconcile/plan.hpp"

// The pods of an ensemble that the operator runs for another engine.
namespace sw::zookeeper {

inline constexpr auto poolName = "zookeeper";
inline constexpr auto defaultImage = "docker.io/library/zookeeper:3.9.4";
inline constexpr int clientPort = 2181;
inline constexpr int quorumPort = 2888;
inline constexpr int electionPort = 3888;

struct Spec : api::SidePool {
  std::string image;
};

// `field` is where the spec has `side`.
reconcile::Pool pool(const api::Cluster& cluster, std::string_view field, const api::SidePool& side);
Json podSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs);

// The name of the pool's Service, which stays while members come and go.
std::string service(const api::Cluster& cluster, std::string_view pool);

// Adds what the pods mount.
void addFiles(const reconcile::World& world, StringMap& files, StringMap& secretFiles);

}  // namespace sw::zookeeper

template <>
const sw::api::Shape<sw::zookeeper::Spec>& sw::api::shape();
