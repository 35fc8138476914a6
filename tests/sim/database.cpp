#include "sim/database.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace sw::sim {
namespace {

constexpr Duration failoverTimeout = 1s;

}  // namespace

void Database::tick() {
  const bool writable = hasQuorum();
  for (auto& [id, shard] : shards) {
    if (!hasLeader(id)) {
      shard.heir.clear();
      if (stage_.now() - shard.leaderSeenAt >= failoverTimeout) failOver(id, shard);
      continue;
    }
    shard.leaderSeenAt = stage_.now();
    replicate(id, shard);
    if (!shard.heir.empty()) advanceHandOver(id, shard);
    if (shard.heir.empty() && writable) servers.at(shard.leader).copies.at(id).applied = ++shard.acknowledged;
  }
}

void Database::replicate(int id, Shard& shard) {
  for (const std::string& member : shard.holders) {
    const auto found = servers.find(member);
    if (member == shard.leader || found == servers.end() || !found->second.running || !found->second.joined) continue;
    Copy& copy = found->second.copies[id];
    if (stage_.now() < found->second.laggingUntil) {
      if (std::exchange(copy.inSync, false)) disturb(member);
      copy.inSyncFrom = longAgo;
      continue;
    }
    if (!copy.inSync) {
      if (copy.inSyncFrom == longAgo) copy.inSyncFrom = stage_.now() + stage_.dice.between(0ms, 600ms);
      if (stage_.now() < copy.inSyncFrom) continue;
      copy.inSyncFrom = stage_.now();
      stage_.tell("{} is in sync with shard {}", member, id);
    }
    copy.applied = shard.acknowledged;
    copy.complete = copy.inSync = true;
  }
}

void Database::advanceHandOver(int id, Shard& shard) {
  if (stage_.now() < shard.handOverEnds) return;
  const std::string heir = std::exchange(shard.heir, "");
  if (!serves(id, heir)) return stage_.tell("shard {} gives up its handover", id);
  servers.at(shard.leader).copies.at(id).inSync = true;
  shard.leader = heir;
  stage_.tell("{} leads shard {}", heir, id);
}

// A copy that was in sync takes over, else the best that is left. With none left, the shard starts again empty.
void Database::failOver(int id, Shard& shard) {
  const std::optional<std::int64_t> best = keptWithout(id, "");
  const auto heir = std::ranges::find_if(shard.holders, [&](const std::string& member) {
    const Copy* held = copy(id, member);
    return isUp(member) && (!best || (held != nullptr && held->complete && (held->inSync || held->applied == best)));
  });
  if (heir == shard.holders.end()) return;
  Copy& promoted = servers.at(*heir).copies[id];
  stage_.tell("shard {} fails over to {}, without {} writes", id, *heir, shard.acknowledged - promoted.applied);
  promoted.complete = true;
  shard.leader = *heir;
  shard.acknowledged = promoted.applied;
  for (auto& [name, server] : servers) {
    const auto held = server.copies.find(id);
    if (held != server.copies.end()) held->second.applied = std::min(held->second.applied, shard.acknowledged);
  }
  disturb(*heir);
}

void Database::start(const std::string& member, Server process) {
  Server& server = servers.try_emplace(member, process).first->second;
  server.podUid = std::move(process.podUid);
  server.version = std::move(process.version);
  server.running = true;
  server.doomed = false;
  server.startedAt = stage_.now();
}

void Database::stop(const std::string& member) {
  const auto found = servers.find(member);
  if (found == servers.end()) return;
  found->second.running = false;
  for (auto& [id, copy] : found->second.copies) copy = {.applied = copy.applied, .complete = copy.complete};
}

void Database::loseDisk(const std::string& member) { servers.erase(member); }

void Database::disturb(const std::string& member) {
  disturbedAt = stage_.now();
  for (auto& [id, shard] : shards) {
    if (shard.holders.contains(member)) shard.disturbedAt = stage_.now();
  }
}

void Database::disturbAll() {
  disturbedAt = stage_.now();
  for (auto& [id, shard] : shards) shard.disturbedAt = stage_.now();
}

// The emptiest members get it, which are just those that an operator would think safe to remove.
bool Database::createTable(int copies) {
  std::vector<std::string> hosts;
  for (const auto& [name, server] : servers) {
    if (!server.keeper && isUp(name) && !fenced.contains(name)) hosts.push_back(name);
  }
  if (std::ssize(hosts) < copies) return false;
  std::ranges::sort(hosts, {},
                    [&](const std::string& name) { return std::pair(servers.at(name).copies.size(), name); });
  openShard(static_cast<int>(shards.size()), {hosts.begin(), hosts.begin() + copies});
  return true;
}

// The number of voters may change, which no survey before could know.
void Database::join(const std::string& member) {
  Server& server = servers.at(member);
  server.joined = true;
  if (members.emplace(member, server.keeper).second && server.keeper) disturbedAt = stage_.now();
}

void Database::addCopy(int shard, const std::string& member) { shards.at(shard).holders.insert(member); }

void Database::dropCopy(int shard, const std::string& member) {
  shards.at(shard).holders.erase(member);
  if (servers.contains(member)) servers.at(member).copies.erase(shard);
}

void Database::openShard(int shard, const std::set<std::string>& holders) {
  stage_.tell("shard {} is created on {}", shard, fmt::join(holders, ", "));
  shards[shard] = {.wanted = static_cast<int>(holders.size()),
                   .holders = holders,
                   .leader = *holders.begin(),
                   .leaderSeenAt = stage_.now(),
                   .createdAt = stage_.now()};
  for (const std::string& member : holders) servers.at(member).copies[shard] = {.complete = true, .inSync = true};
  ++layout;
  disturbedAt = stage_.now();
}

// Its writes become shard 0's.
Result<> Database::mergeShard(int shard) {
  if (!hasLeader(0) || (!hasLeader(shard) && keptWithout(shard, ""))) return fail("a leader is down");
  servers.at(shards.at(0).leader).copies.at(0).applied = ++shards.at(0).acknowledged;
  shards.erase(shard);
  for (auto& [name, server] : servers) server.copies.erase(shard);
  ++layout;
  disturbedAt = stage_.now();
  return {};
}

Result<> Database::beginHandOver(int shard, const std::string& from, const std::string& to) {
  if (!shards.contains(shard) || shards.at(shard).leader != from) return fail(from + " does not lead");
  if (!shards.at(shard).heir.empty()) return fail("a handover is under way");
  if (!serves(shard, to)) return fail(to + " is not in sync");
  shards.at(shard).heir = to;
  shards.at(shard).handOverEnds = stage_.now() + stage_.dice.between(0ms, 300ms);
  return {};
}

void Database::forget(const std::string& member) {
  members.erase(member);
  fenced.erase(member);
  for (auto& [id, shard] : shards) shard.holders.erase(member);
  if (const auto found = servers.find(member); found != servers.end()) {
    found->second.joined = false;
    found->second.copies.clear();
  }
}

const Server* Database::server(const std::string& member) const {
  const auto found = servers.find(member);
  return found == servers.end() ? nullptr : &found->second;
}

const Copy* Database::copy(int shard, const std::string& member) const {
  const Server* host = server(member);
  return host != nullptr && host->copies.contains(shard) ? &host->copies.at(shard) : nullptr;
}

bool Database::isUp(const std::string& member) const {
  const Server* found = server(member);
  return found != nullptr && found->running && found->joined && !found->doomed;
}

bool Database::hasLeader(int shard) const {
  const auto found = shards.find(shard);
  const Copy* leading = found == shards.end() ? nullptr : copy(shard, found->second.leader);
  return leading != nullptr && leading->complete && server(found->second.leader)->running;
}

bool Database::serves(int shard, const std::string& member) const {
  const Copy* held = copy(shard, member);
  return held != nullptr && hasLeader(shard) && (held->inSync || member == shards.at(shard).leader);
}

std::optional<std::int64_t> Database::keptWithout(int shard, const std::string& member) const {
  std::optional<std::int64_t> kept;
  for (const std::string& other : shards.at(shard).holders) {
    const Copy* held = copy(shard, other);
    if (other == member || held == nullptr || !held->complete) continue;
    if (server(other)->durable || !server(other)->doomed) kept = std::max(kept.value_or(0), held->applied);
  }
  return kept;
}

std::vector<std::string> Database::voters() const {
  std::vector<std::string> names;
  for (const auto& [name, keeper] : members) {
    if (keeper) names.push_back(name);
  }
  if (shape == Shape::Tablets) return names;
  for (const auto& [id, shard] : shards) names.push_back(shard.leader);
  return names;
}

bool Database::hasCatalog() const {
  return std::ranges::any_of(servers, [&](const auto& entry) { return holdsCatalog(entry.second); });
}

bool Database::hasQuorum() const {
  const std::vector<std::string> all = voters();
  return 2 * std::ranges::count_if(all, [&](const std::string& voter) { return isUp(voter); }) > std::ssize(all);
}

}  // namespace sw::sim
