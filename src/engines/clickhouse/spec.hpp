#pragma once

#include "api/crd.hpp"
#include "engines/zookeeper/pool.hpp"

// The fields that are particular to ClickHouseCluster.
namespace sw::clickhouse {

struct Keeper : zookeeper::Spec {
  enum class Type { Keeper, ZooKeeper };

  Type type = Type::Keeper;
};

struct Spec {
  enum class OnShardRemoval { Refuse, MoveData };

  int shards = 1;
  int replicas = 2;
  Keeper keeper;
  OnShardRemoval onShardRemoval = OnShardRemoval::Refuse;
  Json config;

  static Spec of(const Json& spec);
  static api::Definition definition();
};

}  // namespace sw::clickhouse
