#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "base/task.hpp"
#include "net/tls.hpp"

namespace sw::net {

using Command = std::vector<std::string>;

// A RESP2 reply. Integers and status lines arrive as text.
struct Reply {
  enum class Kind { Nil, Text, Error, List };

  Kind kind = Kind::Nil;
  std::string text;
  std::vector<Reply> items;
};

struct RespServer {
  std::string ip;
  std::uint16_t port = 0;
  std::string username;
  std::string password;
  std::optional<ClientTls> tls;

  auto operator<=>(const RespServer&) const = default;
};

class RespClient {
 public:
  virtual ~RespClient() = default;

  // Sends the commands as one pipeline and returns one reply for each. A server's error is a reply; a failed
  // login is an Error. Connections are kept for reuse, and concurrent calls never share one.
  virtual Task<Result<std::vector<Reply>>> send(RespServer server, std::vector<Command> commands, Duration timeout) = 0;

  // Whether a client that is redirected to the name would arrive at this address.
  virtual Task<bool> leadsTo(std::string name, std::string ip, Duration timeout) = 0;
};

}  // namespace sw::net
