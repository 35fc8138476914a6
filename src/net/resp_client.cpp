#include "net/resp_client.hpp"

#include "net/idle_sockets.hpp"
#include "net/resp_codec.hpp"

namespace sw::net {
namespace {

using Replies = Result<std::vector<Reply>>;

Task<Replies> exchange(Socket& socket, std::vector<Command> commands) {
  ReplyParser parser;
  Result<> progress = co_await socket.send(encode(commands));
  while (progress && parser.complete() < commands.size()) {
    progress = co_await socket.receive();
    if (progress) progress = parser.feed(std::exchange(socket.input(), {}));
  }
  if (!progress) co_return std::unexpected(progress.error());
  auto replies = std::move(parser).take();
  if (replies.size() > commands.size()) co_return fail("there were more replies than commands");
  co_return replies;
}

// A round trip of its own: pipelined behind a failed login, commands would run as the default user.
Task<Result<>> logIn(Socket& socket, const RespServer& server) {
  Command auth{"AUTH", server.password};
  if (!server.username.empty()) auth.insert(auth.begin() + 1, server.username);
  const Replies replies = co_await exchange(socket, {std::move(auth)});
  if (!replies) co_return std::unexpected(replies.error());
  const Reply& reply = replies->front();
  if (reply.kind != Reply::Kind::Error) co_return {};
  // Only the error's code, because its text can quote the command.
  co_return fail("the login failed with " + reply.text.substr(0, reply.text.find(' ')), Error::Kind::Rejected);
}

class PoolingClient : public RespClient {
 public:
  explicit PoolingClient(Loop& loop) : loop_(loop), idle_(loop) {}

  Task<Replies> send(RespServer server, std::vector<Command> commands, Duration timeout) override {
    if (commands.empty()) co_return {};
    Replies replies = co_await loop_.within(timeout, call(server, std::move(commands)));
    if (!replies) replies.error().message.insert(0, authority(server.ip, server.port) + ": ");
    co_return replies;
  }

  Task<bool> leadsTo(std::string name, std::string ip, Duration timeout) override {
    co_return (co_await loop_.within(timeout, resolvesTo(loop_, std::move(name), std::move(ip)))).value_or(false);
  }

 private:
  Task<Result<Socket>> connection(const RespServer& server) {
    if (auto kept = idle_.take(server)) co_return *std::move(kept);
    auto socket = co_await Socket::dial(loop_, server.ip, server.port, server.tls);
    if (socket && !server.password.empty()) {
      if (auto login = co_await logIn(*socket, server); !login) co_return std::unexpected(login.error());
    }
    co_return socket;
  }

  Task<Replies> call(const RespServer& server, std::vector<Command> commands) {
    auto socket = co_await connection(server);
    if (!socket) co_return std::unexpected(socket.error());
    Replies replies = co_await exchange(*socket, std::move(commands));
    if (replies) idle_.keep(server, *std::move(socket));
    co_return replies;
  }

  Loop& loop_;
  IdleSockets<RespServer> idle_;
};

}  // namespace

std::unique_ptr<RespClient> makeRespClient(Loop& loop) { return std::make_unique<PoolingClient>(loop); }

}  // namespace sw::net
