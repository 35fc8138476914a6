#pragma once

#include "kube/api.hpp"

namespace sw::kube {

// The objects on all pages.
Task<Result<json::array>> listAll(Api& api, Ref collection, std::string labelSelector);

}  // namespace sw::kube
