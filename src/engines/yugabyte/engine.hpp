#pragma once

#include "net/http_client.hpp"
#include "reconcile/engine.hpp"

namespace sw::yugabyte {

reconcile::Engine engine(net::HttpClient& http, Clock& clock);

}  // namespace sw::yugabyte
