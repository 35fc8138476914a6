#pragma once

#include <filesystem>

#include "base/json.hpp"
#include "kube/credentials.hpp"

namespace sw::kube {

// Runs a kubeconfig's `exec` plugin, and puts what it prints into the credentials. It may talk to the terminal.
// `folder` is the kubeconfig's, and `cluster` the entry that is to be reached.
Result<> askPlugin(const Json& plugin, const std::filesystem::path& folder, const Json& cluster,
                   Credentials& credentials);

}  // namespace sw::kube
