#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/signal.hpp"
#include "net/http_codec.hpp"
#include "net/idle_sockets.hpp"

namespace sw::net {

struct HttpCall {
  std::string method;
  std::string target;  // Already URL-encoded.
  std::string bearerToken;
  std::string contentType;
  std::string body;
  std::map<std::string, std::string> headers;
};

// Plain HTTP/1.1 to any server, over kept connections. Any status counts as success, and nothing is ever sent twice.
class HttpClient {
 public:
  virtual ~HttpClient() = default;

  virtual Task<Result<HttpMessage>> send(std::string ip, std::uint16_t port, HttpCall call, Duration timeout) = 0;
};

std::unique_ptr<HttpClient> makeHttpClient(Loop& loop);

// Talks HTTP/1.1 to one server. Any status counts as success, and nothing is ever sent twice.
class HttpsClient {
 public:
  static constexpr int maxConnections = 16;

  HttpsClient(Loop& loop, std::string host, std::uint16_t port, ClientTls tls);

  // The time spent waiting for a free connection counts toward the timeout.
  Task<Result<HttpMessage>> send(HttpCall call, Duration timeout);

  // Hands over a 200's body line by line, on a connection of its own, until the body ends, `onLine` fails or nothing
  // arrives for `idle`. Any other status is returned with its body.
  Task<Result<HttpMessage>> stream(HttpCall call, Duration idle, LineHandler onLine);

 private:
  class Slot;

  Task<Result<HttpMessage>> exchange(HttpCall call);

  Loop& loop_;
  std::string host_;
  std::uint16_t port_;
  ClientTls tls_;
  IdleSockets<std::string> idle_;
  int busy_ = 0;
  Signal slotFreed_;
};

}  // namespace sw::net
