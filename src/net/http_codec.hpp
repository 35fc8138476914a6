#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace sw::net {

// What we use of an HTTP/1.1 request or response.
struct HttpMessage {
  std::string method;
  std::string target;
  int status = 0;
  std::string retryAfter;
  bool keepAlive = false;
  std::string body;
};

// Parses one message as it arrives, without any I/O.
class HttpParser {
 public:
  static std::unique_ptr<HttpParser> forRequest(std::uint64_t maxBody);
  static std::unique_ptr<HttpParser> forResponse(std::uint64_t maxBody);

  virtual ~HttpParser() = default;

  // Erases from `input` what it has used. A body over the limit is Rejected.
  virtual Result<> consume(std::string& input) = 0;
  virtual bool done() const = 0;

  // Filled in as far as it has arrived. The caller may take from the body at any time.
  HttpMessage message;
};

using LineHandler = std::function<Result<>(std::string_view)>;

// Takes the finished lines out of `body`, until `onLine` fails.
Result<> deliverLines(std::string& body, const LineHandler& onLine);

std::string_view reasonPhrase(int status);

}  // namespace sw::net
