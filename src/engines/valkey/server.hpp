#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engines/valkey/caller.hpp"
#include "engines/valkey/replies.hpp"
#include "engines/valkey/settings.hpp"

// What both kinds know of a server.
namespace sw::valkey {

// A member, and what it said of itself.
struct Server {
  api::Member member;
  std::string host;
  std::string ip;
  std::optional<Error> silence;  // Why nothing below is known. Completes "<member> ...".
  Facts facts;                   // From INFO and CONFIG GET.
  std::vector<std::string> users;
  std::vector<Reply> more;  // The replies to the kind's own questions.
  std::int64_t offset = 0;  // How far it has got in its replication stream.

  // Takes in the replies to the common questions and then to the kind's own.
  void hear(Result<std::vector<Reply>> replies);

  const std::string& name() const { return member.name; }
  bool answers() const { return !silence; }
  bool isPrimary() const { return facts.text("role") == "master"; }
  bool isLoading() const { return facts.number("loading") + facts.number("async_loading") != 0; }
  bool isLinked() const { return facts.text("master_link_status") == "up"; }
  // It is a replica that has synced since it started, so it has what its primary had when the link broke.
  bool hasLiveData() const;
  // Why it is not in sync with the primary. Completes "<member> ...".
  std::optional<std::string> lagBehind(const Server& primary) const;
};

// Asks every member of the pool at once. A replica that is behind is then given a moment to reach the position that
// its primary showed.
Task<std::vector<Server>> askPool(Caller caller, std::string pool, std::vector<Command> ownQuestions);

}  // namespace sw::valkey
