#include "unit/valkey/replay.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "engines/valkey/engines.hpp"
#include "reconcile/survey.hpp"

namespace sw::valkey {
namespace {

using net::Reply;

Reply replyOf(const Json& value) {
  if (!value.is_array()) return {Reply::Kind::Text, api::read<api::Scalar>(value).text};
  Reply list{Reply::Kind::List};
  for (const Json& item : value.get_array()) list.items.push_back(replyOf(item));
  return list;
}

bool isSentinel(const Recording::value_type& member) { return member.first.contains("sentinel"); }

}  // namespace

Recording parseRecording(std::string_view transcript) {
  Recording recording;
  Answers* member = nullptr;
  Reply* reply = nullptr;
  for (const std::string_view line : split(transcript, "\n")) {
    if (const auto words = split(line, " "); words.size() == 3 && words[0] == "@") {
      member = &recording[std::string(words[1])];
      member->ip = words[2];
      reply = nullptr;
    } else if (line.starts_with("> ") && member != nullptr) {
      reply = &(member->replies[std::string(line.substr(2))] = {Reply::Kind::Text});
    } else if (reply == nullptr) {
      continue;
    } else if (line.starts_with('[')) {
      *reply = replyOf(parseJson(line).value_or(nullptr));
    } else if (line.starts_with('-')) {
      *reply = {Reply::Kind::Error, std::string(line.substr(1))};
    } else {
      reply->text.append(line).append("\r\n");
    }
  }
  return recording;
}

Replay::Replay(Recording recorded, int shards) : recording(std::move(recorded)) {
  const auto sentinels = std::ranges::count_if(recording, isSentinel);
  const int copies = std::max(1, static_cast<int>(std::ssize(recording) - sentinels) / shards);
  engine_ = sentinels > 0 ? sentinelEngine(*this, clock_) : clusterEngine(*this, clock_);
  const Json spec{{"version", "9.1.0"}, {"shards", shards}, {"replicas", copies - 1}};
  world.engine = &engine_;
  world.cluster = api::Cluster::parse(
      {{"kind", engine_.resource.kind}, {"metadata", {{"namespace", "db"}, {"name", "cache"}}}, {"spec", spec}});
  world.cluster.status.founded = true;
  world.materials = {.internalPassword = "internal", .login = reconcile::Login{"default", {"secret"}}};
  world.freshPasswords = {"internal", "secret"};
  world.nodes = nodes_;

  for (const auto& recordedMember : recording) {
    const auto& [name, answers] = recordedMember;
    const std::string pool = isSentinel(recordedMember) ? "sentinel" : "valkey";
    const int index = static_cast<int>(world.cluster.status.nextNodeIndexes[pool]);
    world.cluster.status.nextNodeIndexes[pool] = api::NodeIndex{index + 1};
    const auto shard = pool == "valkey" ? std::optional(index / copies) : std::nullopt;
    world.cluster.status.members.push_back(
        {.name = name, .pool = pool, .index = api::NodeIndex{index}, .shard = shard, .admitted = true});
    world.pods[name] = {{.name = name, .uid = name}, {pool, api::NodeIndex{index}, shard}};
    world.pods[name].node = name;
    world.pods[name].ip = answers.ip;
    world.pods[name].ready = true;
    world.claims[name].bytes = api::quantity(pool == "valkey" ? "10Gi" : "1Gi");
    (*nodes_)[name] = {.name = name, .ready = true};
  }
}

const safety::Survey& Replay::survey() {
  world.pools = engine_.pools(world.cluster, world.materials);
  world.budget = budgetOf(world);
  world.findings = clock_.run(engine_.survey(world));
  return world.survey = surveyOf(world);
}

safety::Verdict Replay::judge(const std::string& member, safety::Cause cause) {
  survey();
  return safety::judge(world.survey, world.cluster.status.ledger, world.budget, {member, cause});
}

reconcile::Plan Replay::tend() {
  survey();
  reconcile::Plan plan(world, attempts_);
  world.findings->tend(plan);
  return plan;
}

std::vector<std::string> Replay::orders(const reconcile::Plan& plan) {
  told_.clear();
  std::vector<Task<Result<>>> calls;
  for (const reconcile::Action& action : plan.actions) {
    if (const auto* call = std::get_if<reconcile::EngineCall>(&action.work)) calls.push_back((*call)());
  }
  std::ignore = clock_.run(all(std::move(calls)));
  return told_;
}

void Replay::makeEphemeral() {
  world.cluster.spec.storage.ephemeral = true;
  for (api::Member& member : world.cluster.status.members) member.ephemeral = member.pool == "valkey";
}

void Replay::loseNodeOf(const std::string& member) {
  silence(member);
  world.pods.at(member).ready = false;
  nodes_->at(member).ready = false;
}

// A command that was not recorded is an order, and is answered OK.
Task<Result<std::vector<Reply>>> Replay::send(net::RespServer server, std::vector<net::Command> commands,
                                              Duration /*timeout*/) {
  const auto member = std::ranges::find(recording, server.ip, [](const auto& one) { return one.second.ip; });
  if (member == recording.end()) co_return fail("timed out", Error::Kind::Timeout);
  const auto& [name, answers] = *member;
  if (answers.replies.empty()) co_return fail("connection refused", Error::Kind::Refused);
  std::vector<Reply> replies;
  for (const net::Command& command : commands) {
    const std::string words = fmt::format("{}", fmt::join(command, " "));
    const auto recorded = answers.replies.find(words);
    if (recorded == answers.replies.end()) told_.push_back(fmt::format("{}: {}", name, words));
    replies.push_back(recorded == answers.replies.end() ? Reply{Reply::Kind::Text, "OK"} : recorded->second);
  }
  co_return replies;
}

}  // namespace sw::valkey
