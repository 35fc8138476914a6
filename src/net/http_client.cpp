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
  for (const auto& [name, value] : call.headers) head += fmt::format("{}: {}\r\n", name, value);
  if (!call.body.empty())
    head += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", call.contentType, call.body.size());
  return head + "\r\n" + call.body;
}

Task<Result<>> readMore(Socket& socket, HttpParser& parser) {
  if (auto received = co_await socket.receive(); !received) co_return received;
  co_return parser.consume(socket.input());
}

// A connection on which the request has been sent.
Task<Result<Socket>> open(Loop& loop, const std::string& host, std::uint16_t port, std::optional<ClientTls> tls,
                          HttpCall call, std::optional<Socket> kept) {
  const auto breaksLine = [](const std::string& text) { return text.find_first_of("\r\n") != std::string::npos; };
  if (breaksLine(call.bearerToken)) co_return fail("the token holds a line break");
  for (const auto& [name, value] : call.headers) {
    if (breaksLine(value)) co_return fail(fmt::format("the header {} holds a line break", name));
  }
  if (!kept) {
    auto dialled = co_await Socket::dial(loop, host, port, std::move(tls));
    if (!dialled) co_return dialled;
    kept = *std::move(dialled);
  }
  if (auto sent = co_await kept->send(encode(call, authority(host, port))); !sent)
    co_return std::unexpected(sent.error());
  co_return *std::move(kept);
}

Task<Result<HttpMessage>> roundTrip(Loop& loop, IdleSockets<std::string>& idle, std::string host, std::uint16_t port,
                                    std::optional<ClientTls> tls, HttpCall call) {
  auto socket = co_await open(loop, host, port, std::move(tls), std::move(call), idle.take(authority(host, port)));
  if (!socket) co_return std::unexpected(socket.error());
  const auto parser = HttpParser::forResponse(maxBody);
  while (!parser->done()) {
    if (auto read = co_await readMore(*socket, *parser); !read) co_return fail(read.error().message);
  }
  if (parser->message.keepAlive) idle.keep(authority(host, port), *std::move(socket));
  co_return std::move(parser->message);
}

class PlainClient : public HttpClient {
 public:
  explicit PlainClient(Loop& loop) : loop_(loop), idle_(loop) {}

  Task<Result<HttpMessage>> send(std::string ip, std::uint16_t port, HttpCall call, Duration timeout) override {
    return loop_.within(timeout, roundTrip(loop_, idle_, std::move(ip), port, std::nullopt, std::move(call)));
  }

 private:
  Loop& loop_;
  IdleSockets<std::string> idle_;
};

}  // namespace

std::unique_ptr<HttpClient> makeHttpClient(Loop& loop) { return std::make_unique<PlainClient>(loop); }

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
  co_return co_await roundTrip(loop_, idle_, host_, port_, tls_, std::move(call));
}

Task<Result<HttpMessage>> HttpsClient::stream(HttpCall call, Duration idle, LineHandler onLine) {
  auto socket = co_await loop_.within(idle, open(loop_, host_, port_, tls_, std::move(call), std::nullopt));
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

}  // namespace sw::net
