#pragma once

#include <memory>

#include "net/http_client.hpp"
#include "reconcile/engine.hpp"

namespace sw::yugabyte {

std::unique_ptr<reconcile::Engine> engine(net::HttpClient& http, Clock& clock);

}  // namespace sw::yugabyte
