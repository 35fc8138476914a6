#pragma once

#include "net/http_client.hpp"
#include "net/zookeeper.hpp"
#include "reconcile/engine.hpp"

namespace sw::clickhouse {

reconcile::Engine engine(net::HttpClient& http, net::ZooKeeperClient& zookeeper, Clock& clock);

}  // namespace sw::clickhouse
