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

struct SentinelSpec {
  int replicas = 2;
  api::SidePool sentinel;
  Config config;

  static SentinelSpec of(const Json& spec);
  static api::Definition definition();
};

}  // namespace sw::valkey
