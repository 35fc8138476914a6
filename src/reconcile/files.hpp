#pragma once

#include <optional>
#include <string>

#include "reconcile/plan.hpp"

// The files that every pod mounts from the operator, among them the roster of who may start and who founds.
namespace sw::reconcile {

inline std::string filesConfigMap(const api::Cluster& cluster) { return cluster.name + "-config"; }
inline std::string filesSecret(const api::Cluster& cluster) { return cluster.name + "-users"; }

// Keeps the files in the folder `operator`. A rostered pool's `<pool>.peers` stays as it is unless it is given.
void keepFiles(Plan& plan, StringMap files);

// The same for files that hold secrets. With none, those that are there stay.
void keepSecretFiles(Plan& plan, const StringMap& files);

std::optional<std::string> mountedFile(const World& world, const std::string& name);

}  // namespace sw::reconcile
