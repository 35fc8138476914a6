#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "engines/zookeeper/session.hpp"

// The cluster's state, read from ZooKeeper itself: a node's own view of a collection can be seconds old.
namespace sw::solr {

struct Replica {
  std::string id;  // As in "core_node3".
  std::string core;
  std::string node;
  std::string type;
  std::string state;
  bool leader = false;
  bool behind = false;  // It has missed an update, and stays "active" until its recovery begins, up to 10 s later.
};

// What Solr calls a shard.
struct Slice {
  std::string collection;
  std::string name;
  std::string state;
  std::vector<Replica> replicas;
  int leadable = 1;  // How many NRT and TLOG replicas the collection asks for.
  int pull = 0;
  bool readOnly = false;
};

struct State {
  std::vector<Slice> slices;
  std::set<std::string> liveNodes;
  std::set<std::string> fencedNodes;
  std::string overseer;
  zookeeper::ZkReply security;
};

// Solr places no replica on the nodes that are listed here.
inline constexpr auto fencePath = "/node_roles/data/off";
inline constexpr auto securityPath = "/security.json";

Task<Result<State>> readState(zookeeper::Session session);
Task<Result<std::vector<Slice>>> readSlices(zookeeper::Session session, std::vector<std::string> collections);

// A leader raises the term of each replica that has received an update which another has missed.
std::string termsPath(const Slice& slice);
void applyTerms(Slice& slice, std::string_view termsJson);

// `perReplica` are the children of state.json, which overrule it where a collection has them.
Result<std::vector<Slice>> parseCollection(const std::string& name, std::string_view stateJson,
                                           const std::vector<std::string>& perReplica);

}  // namespace sw::solr
