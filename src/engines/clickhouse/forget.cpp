// A replica that has gone stays registered in the ensemble, where it would hold back its table's log for good. Only the
// member knows all of its tables, so their paths are written down before it stops.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engines/clickhouse/findings.hpp"
#include "engines/clickhouse/move.hpp"
#include "engines/clickhouse/pod.hpp"

namespace sw::clickhouse {
namespace {

using zookeeper::Op;

constexpr auto recordsPath = "/shardwarden/retiring";

std::string recordOf(const std::string& member) { return fmt::format("{}/{}", recordsPath, member); }
std::string replicaPath(const std::string& table, const std::string& member) {
  return fmt::format("{}/replicas/{}", table, member);
}

std::set<std::string> pathsOn(const Server& server) {
  std::set<std::string> paths;
  for (const auto& [name, table] : server.tables) {
    if (!table.path.empty()) paths.insert(table.path);
  }
  return paths;
}

Task<Result<>> writeRecord(zookeeper::Session session, std::string path, std::string content) {
  const Result<> made = co_await session.create(path, content);
  co_return made ? co_await session.write({{Op::Set, path, content}}) : made;
}

}  // namespace

Task<> ClusterFindings::readRecords() {
  if (!session_) co_return;
  std::vector<zookeeper::ZkRequest> requests{{Op::Get, movePath}, {Op::List, recordsPath}};
  std::vector<const Server*> going;
  for (const Server& server : servers_) {
    if (!server.member.leaving && !(isLost(server) && world_.isExpendable(server.member))) continue;
    going.push_back(&server);
    requests.push_back({Op::Get, recordOf(server.name())});
  }
  auto replies = co_await session_->read(std::move(requests));
  if (!replies) {
    session_ = std::unexpected(replies.error());
    co_return;
  }
  moveUnderWay_ = parseJson(replies->at(0).data).value_or(Json());
  for (const std::string& member : replies->at(1).children) {
    if (world_.cluster.status.member(member) == nullptr) remains_[member];
  }
  for (std::size_t i = 0; i < going.size(); ++i) {
    Remains& remains = remains_[going[i]->name()];
    for (const std::string_view path : split(replies->at(i + 2).data, "\n")) remains.recorded.emplace(path);
    std::set<std::string> paths = remains.recorded;
    for (const Server* peer : groupOf(*going[i]).servers) paths.merge(pathsOn(*peer));
    std::vector<zookeeper::ZkRequest> lookups;
    lookups.reserve(paths.size());
    for (const std::string& path : paths) lookups.push_back({Op::Get, replicaPath(path, going[i]->name())});
    const auto found = co_await session_->read(std::move(lookups));
    for (std::size_t at = 0; const std::string& path : paths) {
      if (!found || found->at(at++).ok()) remains.left.insert(path);
    }
  }
}

// A shard's last copy is given up without anyone to name its tables. Its successor would wait for its parts for ever.
Task<> ClusterFindings::findStrays() {
  std::set<std::string> paths;
  for (const Server& server : servers_) {
    for (const auto& [name, table] : server.tables) {
      if (server.lag && table.queued > 0) paths.insert(table.path);
    }
  }
  if (!session_ || paths.empty()) co_return;
  std::vector<zookeeper::ZkRequest> requests;
  requests.reserve(paths.size());
  for (const std::string& path : paths) requests.push_back({Op::List, path + "/replicas"});
  const auto replies = co_await session_->read(std::move(requests));
  if (!replies) co_return;
  const std::string ours = fmt::format("{}-{}-n", world_.cluster.name, poolName);
  for (std::size_t at = 0; const std::string& path : paths) {
    for (const std::string& replica : replies->at(at++).children) {
      if (replica.starts_with(ours) && world_.cluster.status.member(replica) == nullptr)
        remains_[replica].left.insert(path);
    }
  }
}

bool ClusterFindings::isUnrecorded(const Server& server) const {
  const auto remains = remains_.find(server.name());
  return remains == remains_.end() || !std::ranges::includes(remains->second.recorded, pathsOn(server));
}

void ClusterFindings::forget(reconcile::Plan& plan) const {
  for (const auto& [member, remains] : remains_) {
    const auto server = std::ranges::find(servers_, member, &Server::name);
    const bool retired = server == servers_.end();
    if (retired && remains.left.empty()) {
      plan.act({"clearing the record of " + member,
                [this, &member] { return session_->write({{Op::Delete, recordOf(member)}}); }});
    } else if (!retired && server->answers() && isUnrecorded(*server)) {
      std::string content;
      for (const std::string& path : pathsOn(*server)) content += path + "\n";
      plan.order("noting the tables of " + member,
                 [this, &member, content] { return writeRecord(*session_, recordOf(member), content); });
    } else if (retired || (!server->answers() && !remains.left.empty() &&
                           (plan.forgettable.contains(member) || !server->member.leaving))) {
      plan.order("unregistering " + member, [this, &member] { return removeReplica(member); });
    }
  }
}

// As SYSTEM DROP REPLICA does, which needs a server that has the table. The last replica takes the table with it.
Task<Result<>> ClusterFindings::removeReplica(std::string member) const {
  for (const std::string& table : remains_.at(member).left) {
    const auto replies = co_await session_->read(
        {{Op::List, table + "/replicas"}, {Op::Get, replicaPath(table, member) + "/is_active"}});
    if (!replies) co_return withoutValue(replies);
    if (replies->at(1).ok()) co_return fail("its session has not ended yet");
    const bool last = replies->at(0).children == std::vector{member};
    if (Result<> removed = co_await session_->remove(last ? table : replicaPath(table, member)); !removed)
      co_return removed;
  }
  co_return {};
}

}  // namespace sw::clickhouse
