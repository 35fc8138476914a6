#include "net/http_server.hpp"

#include <fmt/format.h>

#include "base/log.hpp"
#include "base/signal.hpp"
#include "net/http_codec.hpp"
#include "net/socket.hpp"

namespace sw::net {
namespace {

constexpr std::size_t maxBody = 1 << 20;
constexpr std::size_t maxConnections = 512;
constexpr Duration transferLimit = 10s;
// The API server drops a connection after 90 s idle. Were we first, we could close one just as it sends a request.
constexpr Duration idleLimit = 120s;

std::string encode(const HttpResponse& response, bool keepAlive) {
  return fmt::format("HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n\r\n{}",
                     response.status, reasonPhrase(response.status), response.contentType, response.body.size(),
                     keepAlive ? "keep-alive" : "close", response.body);
}

Task<Result<HttpMessage>> readRequest(Socket& socket) {
  const auto parser = HttpParser::forRequest(maxBody);
  for (;;) {
    if (auto parsed = parser->consume(socket.input()); !parsed) co_return std::unexpected(parsed.error());
    if (parser->done()) co_return std::move(parser->message);
    if (auto received = co_await socket.receive(); !received) co_return std::unexpected(received.error());
  }
}

// Reads on until the client closes, because closing with input unread resets the connection and loses the answer.
Task<Result<>> refuse(Socket& socket, Error error) {
  const int status = error.kind == Error::Kind::Rejected ? 413 : error.kind == Error::Kind::Timeout ? 408 : 400;
  Result<> open = co_await socket.send(encode({status, error.message, "text/plain"}, false));
  while (open) {
    socket.input().clear();
    open = co_await socket.receive();
  }
  co_return {};
}

class Server : public HttpServer {
 public:
  Server(Loop& loop, Listener listener, TlsContext context, Handler handler)
      : loop_(loop),
        port_(listener.port()),
        context_(std::move(context)),
        handler_(std::move(handler)),
        answered_(loop) {
    accepting_.spawn(accept(std::move(listener)));
  }

  std::uint16_t port() const override { return port_; }

  Result<> present(const KeyPair& keys) override {
    const Result<TlsContext> context = serverContext(keys);
    if (context) context_ = *context;
    return withoutValue(context);
  }

  void stopKeepingAlive() override { draining_ = true; }

  Task<> drain(Duration limit) override {
    stopKeepingAlive();
    accepting_.cancel();
    const Duration end = loop_.monotonic() + limit;
    while (inFlight_ > 0 && loop_.monotonic() < end) co_await answered_.wait(end - loop_.monotonic());
    connections_.cancel();
  }

 private:
  Task<> accept(Listener listener) {
    for (;;) {
      auto socket = co_await listener.accept();
      if (!socket) {
        log::warn("cannot accept a connection", {{"error", socket.error().message}});
        co_await loop_.sleep(100ms);
      } else if (connections_.size() < maxConnections) {
        connections_.spawn(serve(*std::move(socket)));
      }
    }
  }

  Task<> serve(Socket socket) {
    Result<> secured;
    if (context_) secured = co_await loop_.within(transferLimit, socket.acceptTls(context_));
    if (!secured) co_return;
    for (bool keepAlive = true; keepAlive;) {
      if (socket.input().empty() && !co_await loop_.within(idleLimit, socket.receive())) break;
      ++inFlight_;
      keepAlive = co_await answer(socket);
      --inFlight_;
      answered_.notify();
    }
  }

  // True if the connection can take another request.
  Task<bool> answer(Socket& socket) {
    auto request = co_await loop_.within(transferLimit, readRequest(socket));
    if (!request) {
      co_await loop_.within(transferLimit, refuse(socket, request.error()));
      co_return false;
    }
    const std::string path = request->target.substr(0, request->target.find('?'));
    const HttpResponse response = co_await handle({request->method, path, std::move(request->body)});
    const bool keepAlive = request->keepAlive && !draining_;
    std::string bytes = encode(response, keepAlive);
    if (request->method == "HEAD") bytes.resize(bytes.size() - response.body.size());
    co_return co_await loop_.within(transferLimit, socket.send(std::move(bytes))) && keepAlive;
  }

  Task<HttpResponse> handle(HttpRequest request) {
    try {
      co_return co_await handler_(std::move(request));
    } catch (const std::exception& exception) {
      log::error("a request's handler threw", {{"error", exception.what()}});
      co_return HttpResponse{500, "internal error", "text/plain"};
    }
  }

  Loop& loop_;
  std::uint16_t port_;
  TlsContext context_;
  Handler handler_;
  bool draining_ = false;
  int inFlight_ = 0;
  Signal answered_;
  Scope connections_;
  Scope accepting_;
};

}  // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::listen(Loop& loop, const std::string& address, std::uint16_t port,
                                                       const std::optional<KeyPair>& keys, Handler handler) {
  auto context = keys ? serverContext(*keys) : TlsContext();
  if (!context) return std::unexpected(context.error());
  auto listener = Listener::open(loop, address, port);
  if (!listener) return std::unexpected(listener.error());
  return std::make_unique<Server>(loop, *std::move(listener), *std::move(context), std::move(handler));
}

}  // namespace sw::net
