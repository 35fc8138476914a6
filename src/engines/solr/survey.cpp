#include <algorithm>

#include "engines/solr/findings.hpp"
#include "engines/solr/pod.hpp"
#include "reconcile/names.hpp"
#include "reconcile/progress.hpp"

namespace sw::solr {
namespace {

using safety::Copy;
using safety::Sync;

constexpr Duration askTimeout = 3s;

std::string hostOf(const std::string& node) { return node.substr(0, node.find(':')); }

}  // namespace

CloudFindings::CloudFindings(reconcile::HttpCaller caller)
    : caller_(caller), world_(caller.world), spec_(Spec::of(world_.cluster.rawSpec)) {}

Task<> CloudFindings::survey(net::ZooKeeperClient& client) {
  std::vector<Task<>> asking;
  for (const api::Member& member : world_.cluster.status.members) {
    if (member.pool == poolName) asking.push_back(askNode(member.name));
  }
  size = world_.sizeOf(poolName);
  co_await all(std::move(asking));
  const Result<zookeeper::Session> session = co_await openSession(client);
  if (session) session_ = *session;
  state_ = session ? co_await readState(session_) : std::unexpected(session.error());

  if (ensemble_) ensemble_->report(*this);
  founded = founded || state_;
  if (!state_) outage = state_.error().message;
  if (state_) {
    for (const Slice& slice : state_->slices) {
      for (const Replica& replica : slice.replicas) {
        listed_.insert(memberAt(replica.node));
      }
      if (slice.state == "inactive") continue;  // It has been split, and its parts have taken over.
      reportShard(slice, false);
      reportShard(slice, true);
    }
    if (state_->liveNodes.empty()) outage = "no node is live";
  }
  for (const auto& [member, node] : nodes_) reportNode(member, node);
  chooseWhoServes();
}

// A node leaves the Service as soon as it is known to be going, since the news takes seconds to reach every proxy.
void CloudFindings::chooseWhoServes() {
  const api::Status& status = world_.cluster.status;
  const auto isGoing = [&](const std::string& member) {
    const safety::Entry* entry = status.ledger.find(member);
    return status.member(member)->evacuating || (entry != nullptr && entry->podUid == world_.pod(member)->uid);
  };
  const auto isUp = [&](const auto& entry) {
    return std::holds_alternative<safety::Known>(members.at(entry.first).sighting);
  };
  const bool someStay =
      std::ranges::any_of(nodes_, [&](const auto& entry) { return isUp(entry) && !isGoing(entry.first); });
  for (const auto& entry : nodes_) {
    if (isUp(entry)) members.at(entry.first).role = someStay && isGoing(entry.first) ? "" : "replica";
  }
}

Task<> CloudFindings::askNode(std::string member) {
  Node& node = nodes_[member];
  // A node that is down cannot say its name, but the state's entries for it still carry its host.
  membersByNode_[reconcile::memberHost(world_.cluster, member)] = member;
  // Until then it has not loaded its cores, and would keep the whole survey waiting.
  if (const auto pod = world_.runningPod(member); pod && !(*pod)->started) {
    node.silence = Error{"is still starting"};
    co_return;
  }
  const Result<Json> system = co_await call(member, "admin/info/system", {}, askTimeout);
  const Result<Json> cores =
      system ? co_await call(member, "admin/cores", {{"action", "STATUS"}, {"indexInfo", "false"}}, askTimeout)
             : system;
  if (!cores || text(*system, "node").empty() || !at(*cores, "status").is_object()) {
    node.silence = cores ? Error{"does not give a full account of itself"} : cores.error();
    co_return;
  }
  node.name = text(*system, "node");
  node.version = text(*system, "lucene", "solr-spec-version");
  for (const auto& [name, core] : fields(*cores, "status")) node.cores.emplace(name);
  for (const auto& [name, why] : fields(*cores, "initFailures")) node.brokenCores.emplace(name);
  membersByNode_[node.name] = member;
}

Task<Result<zookeeper::Session>> CloudFindings::openSession(net::ZooKeeperClient& client) {
  if (spec_.zookeeper.isManaged()) {
    ensemble_ = co_await zookeeper::Ensemble::survey(client, world_, zookeeper::apache());
    co_return ensemble_->session();
  }
  const auto [user, password] = zookeeperLogin(world_, spec_);
  if (!spec_.zookeeper.secretName.empty() && (user.empty() || password.empty())) {
    co_return fail(fmt::format("ZooKeeper needs a username and a password from Secret {}", spec_.zookeeper.secretName));
  }
  co_return co_await zookeeper::connect(client, spec_.zookeeper.connectString,
                                        user.empty() ? "" : user + ":" + password, world_.cluster.ns);
}

// A node that is no member keeps its own name.
std::string CloudFindings::memberAt(const std::string& node) const {
  auto found = membersByNode_.find(node);
  if (found == membersByNode_.end()) found = membersByNode_.find(hostOf(node));
  return found == membersByNode_.end() ? node : found->second;
}

// The state alone proves nothing: it says "active" for half a minute after a crash, and for a core that is not there.
Copy CloudFindings::copyOf(const std::string& member, const Replica& replica) const {
  const auto node = nodes_.find(member);
  const bool held =
      node != nodes_.end() && node->second.name == replica.node && node->second.cores.contains(replica.core);
  const bool live = state_->liveNodes.contains(replica.node);
  Copy copy{.member = member, .sync = Sync::InSync, .leader = replica.leader && live};
  if (held && live && replica.state == "active" && !replica.behind) return copy;
  copy.sync = held && live && replica.state != "recovery_failed" ? Sync::CatchingUp : Sync::Down;
  copy.note = fmt::format("{} {}", held ? "is still recovering" : "has not loaded", replica.core);
  return copy;
}

void CloudFindings::reportShard(const Slice& slice, bool pull) {
  Part part{.slice = &slice, .declared = pull ? slice.pull : slice.leadable, .pull = pull};
  safety::Shard shard{.name = fmt::format("{}/{}{}", slice.collection, slice.name, pull ? "/pull" : ""),
                      .derived = pull};
  for (const Replica& replica : slice.replicas) {
    if ((replica.type == "PULL") != pull) continue;
    const Copy copy = copyOf(memberAt(replica.node), replica);
    part.replicas.emplace(copy.member, &replica);
    // Replicas on one node go down together, so they are one copy.
    const auto twin = std::ranges::find(shard.copies, copy.member, &Copy::member);
    if (twin == shard.copies.end()) {
      shard.copies.push_back(copy);
    } else if (std::tie(copy.leader, copy.sync) > std::tie(twin->leader, twin->sync)) {
      *twin = copy;
    }
  }
  if (pull && shard.copies.empty()) return;
  // Replicas that the user has added are kept, and those that the collection lacks are made.
  const auto lacking = std::max<std::ptrdiff_t>(0, part.declared - std::ssize(part.replicas));
  const auto room = std::max<std::ptrdiff_t>(spec_.replicas, std::ssize(shard.copies));
  shard.wanted = static_cast<int>(std::clamp<std::ptrdiff_t>(std::ssize(shard.copies) + lacking, 1, room));
  if (slice.state != "active") {
    shard.unsettled = "is being split";
  } else if (!pull && !shard.copies.empty() && (shard.leader() == nullptr || shard.leader()->sync == Sync::Down)) {
    shard.unsettled = "has no leader";
    outage = fmt::format("shard {} has no leader", shard.name);
  }
  parts_[shard.name] = std::move(part);
  shards.push_back(std::move(shard));
}

std::set<std::string> CloudFindings::unlistedCores(const Node& node) const {
  std::set<std::string> unlisted = node.cores;
  // A core that failed to be created is listed as broken until the node restarts, and holds nothing.
  if (listed_.empty()) unlisted.insert(node.brokenCores.begin(), node.brokenCores.end());
  for (const Slice& slice : state_->slices) {
    for (const Replica& replica : slice.replicas) unlisted.erase(replica.core);
  }
  return unlisted;
}

// An empty state may be another ensemble's, and replicas under a stranger's name may be a silent member's own.
bool CloudFindings::stateIsComplete() const {
  const auto isMember = [&](const std::string& name) { return nodes_.contains(name); };
  const auto isLive = [&](const auto& entry) { return state_->liveNodes.contains(entry.second.name); };
  const auto holdsMore = [&](const auto& entry) { return !unlistedCores(entry.second).empty(); };
  return std::ranges::all_of(listed_, isMember) && (!listed_.empty() || std::ranges::any_of(nodes_, isLive)) &&
         std::ranges::none_of(nodes_, holdsMore);
}

// "Not found in the cluster state" never reads as "holds nothing".
void CloudFindings::reportNode(const std::string& member, const Node& node) {
  reconcile::MemberReport& report = members[member];
  report.fenced = false;
  if (!state_) {
    report.sighting = safety::Unknown{
        node.silence ? node.silence->message : "cannot be looked up: " + state_.error().message, !node.silence};
    return;
  }
  const auto isIt = [&](const std::string& name) { return memberAt(name) == member; };
  const bool live = std::ranges::any_of(state_->liveNodes, isIt);
  report.remembered = listed_.contains(member) || std::ranges::any_of(state_->fencedNodes, isIt);
  report.fenced =
      node.silence ? !live || std::ranges::any_of(state_->fencedNodes, isIt) : state_->fencedNodes.contains(node.name);
  report.goesLast = isIt(state_->overseer);
  if (node.silence) {
    const api::Member& record = *world_.cluster.status.member(member);
    const bool nothingToLose = record.leaving || hasLostVolume(world_, record);
    report.sighting = safety::Unknown{node.silence->message, live, nothingToLose || stateIsComplete()};
    if (!live) report.role = "";
    return;
  }
  if (!state_->liveNodes.contains(node.name)) {
    report.sighting = safety::Unknown{fmt::format("is not in the cluster state under its name {}", node.name)};
    return;
  }
  const std::set<std::string> unlisted = unlistedCores(node);
  if (unlisted.empty()) {
    report.sighting = safety::Known{node.version, true};
  } else {
    report.sighting =
        safety::Unknown{fmt::format("holds core {}, which is not in the cluster state", *unlisted.begin())};
  }
}

}  // namespace sw::solr
