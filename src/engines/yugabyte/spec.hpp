#pragma once

#include <map>
#include <string>

#include "api/crd.hpp"
#include "api/spec.hpp"

// The fields that are particular to YugabyteCluster.
namespace sw::yugabyte {

using Flags = std::map<std::string, api::Scalar>;

struct Tservers {
  int replicas = 3;
};

struct Masters : api::SidePool {
  Flags config;
};

struct Spec {
  int replicationFactor = 3;
  Tservers tserver;
  Masters master;
  Flags config;
  std::string finalizeVersion;

  static Spec of(const Json& spec);
  static api::Definition definition();
};

}  // namespace sw::yugabyte
