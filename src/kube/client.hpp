#pragma once

#include <memory>

#include "kube/api.hpp"
#include "kube/credentials.hpp"
#include "net/loop.hpp"

namespace sw::kube {

// The real API server. Nothing is dialled before the first call. A List returns one page.
std::unique_ptr<Api> connect(net::Loop& loop, Credentials credentials);

}  // namespace sw::kube
