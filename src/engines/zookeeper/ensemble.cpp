#include "engines/zookeeper/ensemble.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engines/zookeeper/pool.hpp"
#include "reconcile/files.hpp"
#include "reconcile/names.hpp"

namespace sw::zookeeper {
namespace {

using reconcile::Plan;
using reconcile::World;

net::ZkServer addressOf(const World& world, const reconcile::Pod& pod) {
  return {pod.ip, clientPort, fmt::format("{}:{}", reconcile::operatorUser, world.materials.internalPassword)};
}

Task<Result<std::string>> askMode(net::ZooKeeperClient& client, const World& world, std::string member) {
  const auto pod = world.runningPod(member);
  if (!pod) co_return std::unexpected(pod.error());
  const auto account = co_await client.ask(addressOf(world, **pod), "srvr", 1s);
  if (!account) co_return fail("does not answer: " + account.error().message);
  for (const std::string_view line : split(*account, "\r\n")) {
    if (line.starts_with("Mode: ")) co_return std::string(line.substr(line.find(' ') + 1));
  }
  co_return "";
}

// In "server.3=host:2888:3888:participant".
std::string idOf(std::string_view line) { return std::string(split(line, ".=:").at(1)); }

}  // namespace

StringMap votersIn(std::string_view lines) {
  StringMap voters;
  for (const std::string_view line : split(lines, "\n")) {
    const auto words = split(line, ".=:");
    if (line.starts_with("server.") && words.size() > 2) voters.emplace(words[2], line);
  }
  return voters;
}

const Dialect& apache() {
  static const Dialect dialect{poolName, "ZooKeeper", "/zookeeper/config",
                               fmt::format("{}:{}:participant;{}", quorumPort, electionPort, clientPort)};
  return dialect;
}

Task<Ensemble> Ensemble::survey(net::ZooKeeperClient& client, const World& world, const Dialect& dialect) {
  std::vector<std::string> names;
  std::vector<Task<Result<std::string>>> calls;
  for (const api::Member& member : world.cluster.status.members) {
    if (member.pool != dialect.pool) continue;
    names.push_back(member.name);
    calls.push_back(askMode(client, world, member.name));
  }
  const auto modes = co_await all(std::move(calls));
  Ensemble ensemble(world, dialect);
  ensemble.voters_ = votersIn(reconcile::mountedFile(world, dialect.pool + ".peers").value_or(""));
  for (std::size_t i = 0; i < names.size(); ++i) {
    ensemble.servers_[names[i]] = modes[i] ? Server{.mode = *modes[i]} : Server{modes[i].error()};
    if (modes[i] == "leader" || modes[i] == "standalone") {
      co_await ensemble.readVoters({&client, addressOf(world, *world.pod(names[i]))});
    }
  }
  co_return ensemble;
}

Task<> Ensemble::readVoters(Session leader) {
  const auto replies = co_await leader.read({{Op::Get, dialect_->votersPath}, {Op::Get, "/"}});
  if (!replies) {
    leader_ = fail("cannot be read: " + replies.error().message);
    co_return;
  }
  voters_ = votersIn(replies->at(0).data);
  closed_ = replies->at(1).aclVersion > 0;
  if (!voters_.empty()) leader_ = std::move(leader);
}

Result<Session> Ensemble::session() const {
  if (!leader_) return blame(dialect_->title, leader_.error());
  return closed_ ? leader_ : fail(dialect_->title + " is still open to strangers");
}

void Ensemble::report(reconcile::Findings& findings) const {
  safety::Quorum quorum{"the " + dialect_->title + " servers"};
  for (const auto& [name, line] : voters_) quorum.voters.push_back(name);
  std::vector<std::string> candidates;
  for (const auto& [name, server] : servers_) {
    const bool votes = leader_ ? voters_.contains(name) : world_->cluster.status.member(name)->admitted;
    if (votes && !voters_.contains(name)) quorum.voters.push_back(name);
    if (awaitsVote(name)) candidates.push_back(name);
    reconcile::MemberReport& report = findings.members[name];
    report = {.remembered = votes, .votes = votes, .goesLast = server.mode == "leader"};
    if (server.silence) {
      report.sighting = safety::Unknown{server.silence->message, false, leader_.has_value()};
    } else {
      report.sighting = safety::Known{.joined = leader_ && votes && !server.mode.empty()};
    }
  }
  findings.quorums.push_back(quorum);
  // A newcomer may get its vote at any moment, and the majority must hold then too.
  for (const std::string& name : candidates) findings.quorums.emplace_back(quorum).voters.push_back(name);
  findings.founded = findings.founded || leader_;
}

bool Ensemble::awaitsVote(const std::string& name) const {
  const Server& server = servers_.at(name);
  return leader_ && !voters_.contains(name) && !world_->cluster.status.member(name)->leaving &&
         (dialect_->followsBeforeVoting ? !server.mode.empty() : !server.silence);
}

std::string Ensemble::lineOf(const api::Member& member) const {
  return fmt::format("server.{}={}:{}", std::to_underlying(member.index) + 1,
                     reconcile::memberHost(world_->cluster, member.name), dialect_->voterSuffix);
}

void Ensemble::tend(Plan& plan, StringMap& files) const {
  plan.keepService(service(world_->cluster, dialect_->pool), dialect_->pool, "", {{dialect_->pool, clientPort}});
  std::vector<std::string> names;
  for (const auto& [name, line] : voters_) names.push_back(name);
  if (!leader_) return plan.stallIfQuorumIsLost(dialect_->title + " servers", names);
  std::string& peers = files[dialect_->pool + ".peers"];
  for (const auto& [name, line] : voters_) peers += line + "\n";
  if (!closed_) {
    plan.order("closing " + dialect_->title + " to strangers", [this] {
      return leader_->write({{Op::Restrict, "/zookeeper/quota"}, {Op::Restrict, "/zookeeper"}, {Op::Restrict, "/"}});
    });
  }
  changeVoters(plan);
}

void Ensemble::changeVoters(Plan& plan) const {
  const auto reconfigure = [&](const std::string& what, const std::string& leaves, const std::string& joins) {
    plan.order(what, [this, leaves, joins] { return leader_->write({{Op::Reconfigure, leaves, joins}}); });
  };
  for (const auto& [name, line] : voters_) {
    if (plan.mayForget(name)) return reconfigure("taking the vote from " + name, idOf(line), "");
  }
  for (const auto& [name, server] : servers_) {
    const api::Member* member = plan.status.member(name);
    if (member == nullptr || !member->admitted || member->leaving || plan.status.ledger.find(name)) continue;
    if (awaitsVote(name)) return reconfigure("giving a vote to " + name, "", lineOf(*member));
  }
}

}  // namespace sw::zookeeper
