#pragma once

#include <string>
#include <vector>

#include "net/zookeeper.hpp"

namespace sw::zookeeper {

using net::ZkReply;
using net::ZkRequest;
using Op = ZkRequest::Op;

// A way into an ensemble, through one server that has just answered. It is cheap to copy.
struct Session {
  // A missing node is a reply. Any other refusal is an Error.
  Task<Result<std::vector<ZkReply>>> read(std::vector<ZkRequest> requests) const;

  // Creating what exists, and deleting what does not, count as done.
  Task<Result<>> write(std::vector<ZkRequest> requests) const;

  // With its parents.
  Task<Result<>> create(std::string path, std::string data) const;

  // With all below it.
  Task<Result<>> remove(std::string path) const;

  net::ZooKeeperClient* client = nullptr;
  net::ZkServer server;
  std::string chroot;  // Stands before every path.
};

// Tries the servers of "host:port,host:port/chroot" in turn. Short names are looked up in the namespace `ns` too.
Task<Result<Session>> connect(net::ZooKeeperClient& client, std::string connectString, std::string credential,
                              std::string ns);

}  // namespace sw::zookeeper
