#include "engines/valkey/caller.hpp"

#include "engines/valkey/pod.hpp"
#include "reconcile/names.hpp"

namespace sw::valkey {
namespace {

constexpr Duration callTimeout = 1s;
// Well past what DNS caches keep. It bounds the wait of an operator that cannot reach DNS.
constexpr Duration nameSettlesIn = 2min;

}  // namespace

Task<Result<std::vector<Reply>>> Caller::ask(std::string member, std::vector<Command> commands) const {
  const Result<const reconcile::Pod*> running = world_->runningPod(member);
  if (!running) co_return std::unexpected(running.error());
  const reconcile::Pod* pod = *running;
  net::RespServer server{pod->ip,
                         static_cast<std::uint16_t>(pod->seat.pool == sentinelPool ? sentinelPort : serverPort),
                         reconcile::operatorUser, world_->materials.internalPassword, world_->materials.tls};
  if (server.tls) server.tls->serverName = reconcile::memberHost(world_->cluster, member);
  auto replies = co_await resp_->send(std::move(server), std::move(commands), callTimeout);
  if (!replies) {
    const Error& error = replies.error();
    co_return fail("does not answer: " + error.message,
                   error.kind == Error::Kind::Refused ? error.kind : Error::Kind::Other);
  }
  co_return replies;
}

Task<Result<>> Caller::tell(std::string member, std::vector<Command> commands, Error::Kind kind) const {
  const auto replies = co_await ask(member, std::move(commands));
  if (!replies) co_return blame(member, replies.error());
  for (const Reply& reply : *replies) {
    if (reply.kind != Reply::Kind::Error) continue;
    // An error may quote the command.
    const bool quotesSecret = reply.text.contains(world_->materials.internalPassword.substr(0, 8));
    co_return fail(quotesSecret ? "the server refused a command" : reply.text,
                   reply.text.starts_with("ERR") ? kind : Error::Kind::Other);
  }
  co_return {};
}

Task<Result<>> Caller::await(std::string member, Command command, std::function<bool(const Reply&)> holds,
                             Duration limit, std::string otherwise) const {
  if (co_await clock_->poll(limit, [&] { return answers(member, command, holds); })) co_return {};
  co_return fail(std::move(otherwise));
}

Task<bool> Caller::answers(std::string member, Command command, std::function<bool(const Reply&)> holds) const {
  const auto replies = co_await ask(std::move(member), {std::move(command)});
  co_return replies.has_value() && holds(replies->front());
}

Task<Result<>> Caller::awaitName(std::string member) const {
  const Result<const reconcile::Pod*> pod = world_->runningPod(member);
  if (!pod) co_return blame(member, pod.error());
  if (world_->now - (*pod)->created > nameSettlesIn) co_return {};
  const std::string host = reconcile::memberHost(world_->cluster, member);
  if (co_await clock_->poll(callTimeout, [&] { return resp_->leadsTo(host, (*pod)->ip, callTimeout); })) co_return {};
  co_return fail(host + " does not resolve to its pod yet");
}

reconcile::Action Caller::order(std::string name, std::string member, std::vector<Command> commands,
                                Duration cooldown) const {
  return {
      .name = std::move(name),
      .work = [*this, member = std::move(member), commands = std::move(commands)] { return tell(member, commands); },
      .cooldown = cooldown};
}

}  // namespace sw::valkey
