#include "net/http_client.hpp"

#include <fmt/format.h>

#include <limits>

namespace sw::net {
namespace {

constexpr std::size_t maxBody = 64 << 20;
constexpr std::size_t maxLine = 8 << 20;

std::string encode(const HttpCall& call, const std::string& host) {
  std::string head =
      fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\nUser-Agent: shardwarden\r\nAccept: application/json\r\n", call.method,
                  call.target, host);
  if (!call.bearerToken.empty()) head += fmt::format("Authorization: Bearer {}\r\n", call.bearerToken);
  if (!call.body.empty())
    head += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", call.contentType, call.body.size());
  return head + "\r\n" + call.body;
}

Task<Result<>> readMore(Socket& socket, HttpParser& parser) {
  if (auto received = co_await socket.receive(); !received) co_return received;
  co_return parser.consume(socket.input());
}

}  // namespace

class HttpsClient::Slot {
 public:
  explicit Slot(HttpsClient& client) : client_(client) { ++client_.busy_; }
  Slot(Slot&&) = delete;
  ~Slot() {
    --client_.busy_;
    client_.slotFreed_.notify();
  }

 private:
  HttpsClient& client_;
};

HttpsClient::HttpsClient(Loop& loop, std::string host, std::uint16_t port, ClientTls tls)
    : loop_(loop), host_(std::move(host)), port_(port), tls_(std::move(tls)), idle_(loop), slotFreed_(loop) {}

Task<Result<HttpMessage>> HttpsClient::send(HttpCall call, Duration timeout) {
  return loop_.within(timeout, exchange(std::move(call)));
}

Task<Result<HttpMessage>> HttpsClient::exchange(HttpCall call) {
  while (busy_ >= maxConnections) co_await slotFreed_.wait(1min);
  const Slot slot(*this);
  auto socket = co_await open(std::move(call), idle_.take(host_));
  if (!socket) co_return std::unexpected(socket.error());
  const auto parser = HttpParser::forResponse(maxBody);
  while (!parser->done()) {
    if (auto read = co_await readMore(*socket, *parser); !read) co_return fail(read.error().message);
  }
  if (parser->message.keepAlive) idle_.keep(host_, *std::move(socket));
  co_return std::move(parser->message);
}

Task<Result<HttpMessage>> HttpsClient::stream(HttpCall call, Duration idle, LineHandler onLine) {
  auto socket = co_await loop_.within(idle, open(std::move(call), std::nullopt));
  if (!socket) co_return std::unexpected(socket.error());
  const auto parser = HttpParser::forResponse(std::numeric_limits<std::uint64_t>::max());
  HttpMessage& response = parser->message;
  while (!parser->done()) {
    Result<> progress = co_await loop_.within(idle, readMore(*socket, *parser));
    if (progress && response.status == 200) progress = deliverLines(response.body, onLine);
    if (!progress) co_return std::unexpected(progress.error());
    if (response.body.size() > maxLine) co_return fail("a line of the response is too long");
  }
  co_return std::move(response);
}

// A connection on which the request has been sent.
Task<Result<Socket>> HttpsClient::open(HttpCall call, std::optional<Socket> kept) {
  if (call.bearerToken.find_first_of("\r\n") != std::string::npos) co_return fail("the token holds a line break");
  if (!kept) {
    auto dialled = co_await Socket::dial(loop_, host_, port_, tls_);
    if (!dialled) co_return dialled;
    kept = *std::move(dialled);
  }
  if (auto sent = co_await kept->send(encode(call, authority(host_, port_))); !sent)
    co_return std::unexpected(sent.error());
  co_return *std::move(kept);
}

}  // namespace sw::net
