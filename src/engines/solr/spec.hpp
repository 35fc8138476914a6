#pragma once

#include <map>
#include <string>
#include <vector>

#include "api/crd.hpp"
#include "engines/zookeeper/pool.hpp"

// The fields that are particular to SolrCloud.
namespace sw::solr {

// The Service keeps this port whatever the pods listen on.
inline constexpr int servicePort = 8983;

struct Addressability {
  int podPort = servicePort;
};

struct ZooKeeper : zookeeper::Spec {
  std::string connectString;
  std::string secretName;

  bool isManaged() const { return connectString.empty(); }
};

struct Spec {
  int replicas = 3;
  Addressability solrAddressability;
  std::vector<std::string> modules;
  ZooKeeper zookeeper;
  std::map<std::string, api::Scalar> config;

  static Spec of(const Json& spec);
  static api::Definition definition();
};

}  // namespace sw::solr
