#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/clock.hpp"

// The few requests of ZooKeeper's protocol that the operator makes. Its own C client needs threads, and blocks on DNS.
namespace sw::net {

class Loop;

struct ZkServer {
  std::string host;
  std::uint16_t port = 0;
  std::string credential;  // "user:password" for the digest scheme, or empty.

  auto operator<=>(const ZkServer&) const = default;
};

struct ZkRequest {
  enum class Op : std::int32_t {
    Create = 1,
    Delete = 2,
    Get = 4,
    Set = 5,
    Restrict = 7,  // To our own credential, as all that we create is.
    List = 8,
    Sync = 9,
    Reconfigure = 16,
  };

  Op op = Op::Get;
  std::string path;  // For Reconfigure, the voter that leaves.
  std::string data;  // For Reconfigure, the voter that joins.
  std::int32_t version = -1;
};

struct ZkReply {
  enum class Code : std::int32_t { Ok = 0, NoNode = -101, NoAuth = -102, NodeExists = -110 };

  Code code = Code::Ok;
  std::string data;
  std::vector<std::string> children;
  std::int32_t version = 0;
  std::int32_t aclVersion = 0;

  bool ok() const { return code == Code::Ok; }
};

class ZooKeeperClient {
 public:
  virtual ~ZooKeeperClient() = default;

  // Sends the requests as one pipeline, in a session that is kept for reuse, and returns one reply for each.
  virtual Task<Result<std::vector<ZkReply>>> send(ZkServer server, std::vector<ZkRequest> requests,
                                                  Duration timeout) = 0;

  // A four-letter command, which needs no quorum.
  virtual Task<Result<std::string>> ask(ZkServer server, std::string word, Duration timeout) = 0;
};

std::unique_ptr<ZooKeeperClient> makeZooKeeperClient(Loop& loop);

}  // namespace sw::net
