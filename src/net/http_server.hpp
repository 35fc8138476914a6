#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/result.hpp"
#include "base/task.hpp"
#include "net/loop.hpp"
#include "net/tls.hpp"

namespace sw::net {

struct HttpRequest {
  std::string method;
  std::string path;  // Without the query.
  std::string body;
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string contentType = "application/json";
};

// Serves HTTP/1.1 until it is drained or destroyed. Destroying it cancels the handlers that are running.
class HttpServer {
 public:
  using Handler = std::function<Task<HttpResponse>(HttpRequest)>;

  // An empty address means all of them, and port 0 any that is free. Without keys there is no TLS.
  static Result<std::unique_ptr<HttpServer>> listen(Loop& loop, const std::string& address, std::uint16_t port,
                                                    const std::optional<KeyPair>& keys, Handler handler);

  virtual ~HttpServer() = default;

  virtual std::uint16_t port() const = 0;

  // For the connections to come.
  virtual Result<> present(const KeyPair& keys) = 0;

  // From now on each answer closes its connection, so that clients look for a server afresh.
  virtual void stopKeepingAlive() = 0;

  // Stops accepting, lets the requests in flight finish for up to `limit`, and closes every connection.
  virtual Task<> drain(Duration limit) = 0;
};

}  // namespace sw::net
