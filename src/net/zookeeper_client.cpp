#include "net/idle_sockets.hpp"
#include "net/zookeeper_codec.hpp"

namespace sw::net {
namespace {

using Replies = Result<std::vector<ZkReply>>;

constexpr std::size_t maxText = 1 << 20;
// A server stops reading while its replies go unread.
constexpr std::size_t mostInFlight = 256;

Task<Result<std::string>> nextFrame(Socket& socket) {
  while (true) {
    auto frame = takeZkFrame(socket.input());
    if (!frame) co_return std::unexpected(frame.error());
    if (*frame) co_return **std::move(frame);
    if (const Result<> received = co_await socket.receive(); !received) co_return std::unexpected(received.error());
  }
}

Task<Result<std::string>> exchange(Socket& socket, std::string frame) {
  if (const Result<> sent = co_await socket.send(std::move(frame)); !sent) co_return std::unexpected(sent.error());
  co_return co_await nextFrame(socket);
}

class PoolingClient : public ZooKeeperClient {
 public:
  explicit PoolingClient(Loop& loop) : loop_(loop), idle_(loop) {}

  Task<Replies> send(ZkServer server, std::vector<ZkRequest> requests, Duration timeout) override {
    return loop_.within(timeout, call(std::move(server), std::move(requests)));
  }

  Task<Result<std::string>> ask(ZkServer server, std::string word, Duration timeout) override {
    return loop_.within(timeout, converse(std::move(server), std::move(word)));
  }

 private:
  Task<Result<Socket>> session(const ZkServer& server) {
    if (auto kept = idle_.take(server)) co_return *std::move(kept);
    auto socket = co_await Socket::dial(loop_, server.host, server.port, std::nullopt);
    if (!socket) co_return socket;
    Result<std::string> reply = co_await exchange(*socket, zkConnectFrame());
    if (reply && !server.credential.empty()) reply = co_await exchange(*socket, zkLoginFrame(server.credential));
    if (!reply) co_return std::unexpected(reply.error());
    co_return socket;
  }

  Task<Replies> call(ZkServer server, std::vector<ZkRequest> requests) {
    auto socket = co_await session(server);
    if (!socket) co_return std::unexpected(socket.error());
    std::vector<ZkReply> replies;
    for (std::size_t sent = 0; replies.size() < requests.size();) {
      std::string frames;
      for (; sent < requests.size() && sent < replies.size() + mostInFlight; ++sent) {
        frames += zkFrame(requests[sent], static_cast<std::int32_t>(sent + 1), !server.credential.empty());
      }
      const auto frame = co_await exchange(*socket, std::move(frames));
      auto reply = frame ? parseZkReply(requests[replies.size()].op, *frame) : std::unexpected(frame.error());
      if (!reply) co_return std::unexpected(reply.error());
      replies.push_back(*std::move(reply));
    }
    idle_.keep(std::move(server), *std::move(socket));
    co_return replies;
  }

  Task<Result<std::string>> converse(ZkServer server, std::string word) {
    auto socket = co_await Socket::dial(loop_, server.host, server.port, std::nullopt);
    if (!socket) co_return std::unexpected(socket.error());
    Result<> progress = co_await socket->send(std::move(word));
    while (progress && socket->input().size() <= maxText) progress = co_await socket->receive();
    if (progress) co_return fail("the reply is too long");
    if (!failedWith(progress, Error::Kind::Closed)) co_return std::unexpected(progress.error());
    co_return std::move(socket->input());
  }

  Loop& loop_;
  IdleSockets<ZkServer> idle_;
};

}  // namespace

std::unique_ptr<ZooKeeperClient> makeZooKeeperClient(Loop& loop) { return std::make_unique<PoolingClient>(loop); }

}  // namespace sw::net
