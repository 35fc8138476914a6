#pragma once

#include <map>
#include <string>

#include "api/crd.hpp"
#include "api/spec.hpp"

// The fields that are particular to the two Valkey kinds.
namespace sw::valkey {

using Config = std::map<std::string, api::Scalar>;

struct ClusterSpec {
  int shards = 3;
  int replicas = 1;
  Config config;

  static ClusterSpec of(const Json& spec);
  static api::Definition definition();
};

struct SentinelStorage {
  std::string size = "1Gi";
  std::string storageClassName;
};

struct Sentinels {
  int replicas = 3;
  SentinelStorage storage;
  api::Resources resources;
  Json podTemplate;
};

struct SentinelSpec {
  int replicas = 2;
  Sentinels sentinel;
  Config config;

  static SentinelSpec of(const Json& spec);
  static api::Definition definition();
};

}  // namespace sw::valkey
