#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "net/resp.hpp"
#include "reconcile/plan.hpp"
#include "support/virtual_clock.hpp"

namespace sw::valkey {

// What one member answered, by command. With no replies, nothing listened at its address.
struct Answers {
  std::string ip;
  std::map<std::string, net::Reply> replies;
};
using Recording = std::map<std::string, Answers>;

// Reads the format of tests/data/valkey, and takes any input. "@ <member> <ip>" starts a member and "> <command>" a
// reply, which is a list in JSON, an error after "-", or else text.
Recording parseRecording(std::string_view transcript);

// An engine at work on the cluster "cache", whose pods are all Ready and whose servers answer as recorded.
class Replay : net::RespClient {
 public:
  // Consecutive members make up a shard. The kind is ValkeySentinel if there are sentinels.
  Replay(Recording recording, int shards);

  // Surveys the world as it is now.
  const safety::Survey& survey();
  safety::Verdict judge(const std::string& member, safety::Cause cause = safety::Cause::Eviction);
  // What the engine would do about a new survey.
  reconcile::Plan tend();
  // Carries out the plan's calls to the engine, and lists them as "<member>: <command>".
  std::vector<std::string> orders(const reconcile::Plan& plan);
  std::vector<std::string> orders() { return orders(tend()); }

  void makeEphemeral();
  // Calls to the member time out.
  void silence(const std::string& member) { recording.erase(member); }
  void loseNodeOf(const std::string& member);

  Recording recording;
  reconcile::World world;

 private:
  Task<Result<std::vector<net::Reply>>> send(net::RespServer server, std::vector<net::Command> commands,
                                             Duration timeout) override;
  Task<bool> leadsTo(std::string /*name*/, std::string /*ip*/, Duration /*timeout*/) override { co_return true; }

  testing::VirtualClock clock_;
  reconcile::Engine engine_;
  std::shared_ptr<reconcile::Nodes> nodes_ = std::make_shared<reconcile::Nodes>();
  reconcile::Attempts attempts_;
  std::vector<std::string> told_;
};

}  // namespace sw::valkey
