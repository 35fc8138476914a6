#pragma once

#include <optional>
#include <string>

#include "reconcile/world.hpp"

// The objects that the operator writes.
namespace sw::reconcile {

enum class Lifetime { WithCluster, Retained };

// Of claims and credentials.
Lifetime lifetimeOfData(const api::Cluster& cluster);

// The patch that gives a claim or a Secret the lifetime that the spec asks for; nothing if it has it.
std::optional<Json> lifetimePatch(const api::Cluster& cluster, const Meta& object);

Json ownerReference(const api::Cluster& cluster);

// Selects the cluster's pods, or those of one pool or shard.
StringMap selectorOf(const api::Cluster& cluster, const std::string& pool = "", std::optional<int> shard = {});

Json manifest(const api::Cluster& cluster, const kube::Resource& resource, const std::string& name, json::object body,
              Lifetime lifetime);
json::object serviceSpec(const StringMap& selector, const std::vector<Port>& ports);
// What every pod of ours has. It passes Pod Security "restricted".
Json restrictedPodSpec(const std::string& containerName, const api::Resources& resources);
Json claimManifest(const World& world, const api::Status& status, const api::Member& member);
Json podManifest(const World& world, const api::Status& status, const api::Member& member, const Json& inputs);

// Changes when a file that pods mount from us, or the certificate, does.
std::string mountsDigest(const World& world);

}  // namespace sw::reconcile
