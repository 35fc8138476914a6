#pragma once

#include <memory>

#include "net/http_client.hpp"
#include "net/zookeeper.hpp"
#include "reconcile/engine.hpp"

namespace sw::clickhouse {

std::unique_ptr<reconcile::Engine> engine(net::HttpClient& http, net::ZooKeeperClient& zookeeper, Clock& clock);

}  // namespace sw::clickhouse
