#pragma once

#include <memory>
#include <vector>

#include "net/http_client.hpp"
#include "net/loop.hpp"
#include "net/resp.hpp"
#include "net/zookeeper.hpp"
#include "reconcile/engine.hpp"

namespace sw::cli {

// Every engine, with the clients that they share.
class Engines {
 public:
  explicit Engines(net::Loop& loop);

  std::vector<const reconcile::Engine*> all() const;

 private:
  std::unique_ptr<net::RespClient> resp_;
  std::unique_ptr<net::HttpClient> http_;
  std::unique_ptr<net::ZooKeeperClient> zookeeper_;
  std::vector<reconcile::Engine> engines_;
};

}  // namespace sw::cli
