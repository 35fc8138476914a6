#pragma once

#include <functional>
#include <string>
#include <vector>

#include "net/resp.hpp"
#include "reconcile/plan.hpp"

namespace sw::valkey {

using net::Command;
using net::Reply;

// Reaches one cluster's members, at the addresses of the pods that really run. It is cheap to copy.
class Caller {
 public:
  Caller(net::RespClient& resp, Clock& clock, const reconcile::World& world)
      : resp_(&resp), clock_(&clock), world_(&world) {}

  // An Error completes "<member> ...".
  Task<Result<std::vector<Reply>>> ask(std::string member, std::vector<Command> commands) const;

  // Fails on the first reply that is an error, with `kind`.
  Task<Result<>> tell(std::string member, std::vector<Command> commands, Error::Kind kind = Error::Kind::Other) const;

  // Asks until the reply is as hoped for.
  Task<Result<>> await(std::string member, Command command, std::function<bool(const Reply&)> holds, Duration limit,
                       std::string otherwise) const;

  // Clients are sent to a slot's new owner by name, which DNS may still answer with its last pod's address.
  Task<Result<>> awaitName(std::string member) const;

  // Plans to tell a member something.
  reconcile::Action order(std::string name, std::string member, std::vector<Command> commands,
                          Duration cooldown = {}) const;

  Clock& clock() const { return *clock_; }
  const reconcile::World& world() const { return *world_; }

 private:
  Task<bool> answers(std::string member, Command command, std::function<bool(const Reply&)> holds) const;

  net::RespClient* resp_;
  Clock* clock_;
  const reconcile::World* world_;
};

}  // namespace sw::valkey
