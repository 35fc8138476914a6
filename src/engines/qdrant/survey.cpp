#include <algorithm>

#include "base/url.hpp"
#include "engines/qdrant/findings.hpp"
#include "reconcile/names.hpp"

namespace sw::qdrant {

using safety::Sync;

Task<> ClusterFindings::survey() {
  std::vector<Task<>> asking;
  asking.reserve(world_.cluster.status.members.size());
  for (const api::Member& member : world_.cluster.status.members) asking.push_back(askPeer(member.name));
  size = world_.sizeOf(poolName);
  co_await all(std::move(asking));
  const auto standing = [](const View& view) { return std::pair(view.applied, view.leader.has_value()); };
  for (const auto& [member, peer] : peers_) {
    if (peer.view && peer.view->working && peer.view->votes &&
        (latest_ == nullptr || standing(*peer.view) > standing(*latest_)))
      latest_ = &*peer.view;
  }
  founded = hasLeader();
  if (!hasLeader()) outage = "the peers have no leader";
  if (latest_ != nullptr) {
    co_await askFactors();
    safety::Quorum& quorum = quorums.emplace_back("the peers");
    for (const auto& [id, host] : latest_->hosts) quorum.voters.push_back(nameOf(id));
    for (const auto& [id, layout] : latest_->shards) reportShard(id, layout);
  }
  for (const auto& [member, peer] : peers_) reportMember(member, peer);
}

Task<> ClusterFindings::askPeer(std::string member) {
  Peer& peer = peers_[member];
  const Result<Json> about = co_await call(member, "GET", "/");
  peer.view = about ? co_await askView(member) : std::unexpected(about.error());
  if (about) peer.version = text(*about, "version");
}

// Its place in the log is read first, so the layout is at least that new.
Task<Result<View>> ClusterFindings::askView(std::string member) const {
  const Result<Json> cluster = co_await call(member, "GET", "/cluster");
  const Result<Json> listed = cluster ? co_await call(member, "GET", "/collections") : cluster;
  if (!listed) co_return std::unexpected(listed.error());
  std::optional<View> view = View::parse(at(*cluster, "result"));
  if (!view || !at(*listed, "result", "collections").is_array())
    co_return fail("does not give a full account of itself");
  for (const Json& collection : items(*listed, "result", "collections")) {
    const std::string name = text(collection, "name");
    const Result<Json> layout = co_await call(member, "GET", fmt::format("/collections/{}/cluster", urlEncoded(name)));
    if (failedWith(layout, Error::Kind::NotFound)) continue;
    if (!layout) co_return std::unexpected(layout.error());
    view->addCollection(name, at(*layout, "result"));
  }
  co_return *std::move(view);
}

// This asks every shard, so it fails for a collection that has lost one.
Task<> ClusterFindings::askFactors() {
  std::string last;
  for (const auto& [id, layout] : latest_->shards) {
    if (std::exchange(last, id.collection) == id.collection) continue;
    const Result<Json> about = co_await call(nameOf(latest_->self), "GET", "/collections/" + urlEncoded(id.collection));
    if (!about) continue;
    const Json& parameters = at(*about, "result", "config", "params");
    factors_[id.collection] = {static_cast<int>(number(parameters, "replication_factor")),
                               static_cast<int>(number(parameters, "write_consistency_factor"))};
  }
}

// A peer that is no member keeps its id for a name.
std::string ClusterFindings::nameOf(PeerId id) const {
  for (const auto& [member, peer] : peers_) {
    if (idOf(member) == id) return member;
  }
  return fmt::format("peer {}", std::to_underlying(id));
}

std::optional<PeerId> ClusterFindings::idOf(const std::string& member) const {
  if (const auto peer = peers_.find(member); peer != peers_.end() && peer->second.view) return peer->second.view->self;
  if (latest_ == nullptr) return std::nullopt;
  const auto found = std::ranges::find(latest_->hosts, reconcile::memberHost(world_.cluster, member),
                                       &decltype(View::hosts)::value_type::second);
  return found == latest_->hosts.end() ? std::nullopt : std::optional(found->first);
}

// A stopped peer stays Active until a write fails on it, so a copy counts only if its own peer has just said so too.
void ClusterFindings::reportShard(const ShardId& id, const Layout& layout) {
  safety::Shard shard{.name = fmt::format("{}/{}", id.collection, id.number)};
  for (const auto& [holder, state] : layout.states) {
    safety::Copy& copy = shard.copies.emplace_back(nameOf(holder));
    copy.note = "does not answer";
    const auto peer = peers_.find(copy.member);
    if (peer == peers_.end() || !peer->second.view) continue;
    const View& own = *peer->second.view;
    const auto held = own.shards.find(id);
    const bool active = state == "Active" && own.working && held != own.shards.end() &&
                        held->second.states.contains(holder) && held->second.states.at(holder) == "Active";
    copy.sync = active ? Sync::InSync : Sync::CatchingUp;
    copy.note = fmt::format("is still catching up with shard {}", shard.name);
  }
  const auto factors = factors_.find(id.collection);
  const bool declared = factors != factors_.end() && !layout.keyed;
  shard.wanted = std::max(1, declared ? std::min(factors->second.replication, world_.pools.front().size())
                                      : static_cast<int>(shard.copies.size()));
  if (factors != factors_.end()) shard.fewest = factors->second.consistency;
  if (factors == factors_.end()) shard.unsettled = "is of a collection whose settings cannot be read";
  if (layout.inTransfer) shard.unsettled = "is being transferred";
  if (std::ranges::count(shard.copies, Sync::InSync, &safety::Copy::sync) == 0)
    outage = fmt::format("shard {} has no active replica", shard.name);
  shardIds_[shard.name] = id;
  shards.push_back(std::move(shard));
}

void ClusterFindings::reportMember(const std::string& member, const Peer& peer) {
  const std::optional<PeerId> id = idOf(member);
  const bool listed = id && latest_ != nullptr && latest_->hosts.contains(*id);
  reconcile::MemberReport& report = members[member];
  report.remembered = report.votes = listed || !hasLeader();
  report.goesLast = listed && latest_->leader == id;
  // Qdrant has no fence, but refuses to remove a peer that has a replica, and places none on one that is removed.
  report.fenced = world_.cluster.status.member(member)->evacuating;
  if (!peer.view) {
    report.sighting = safety::Unknown{peer.view.error().message, false, latest_ != nullptr};
    return;
  }
  const View& view = *peer.view;
  const auto isUnlisted = [&](const auto& entry) {
    return entry.second.states.contains(view.self) && !latest_->shards.contains(entry.first);
  };
  if (latest_ == nullptr || (listed && std::ranges::any_of(view.shards, isUnlisted))) {
    report.sighting = safety::Unknown{"does not agree with its peers yet"};
    return;
  }
  report.sighting = safety::Known{peer.version, listed && view.votes && view.working && view.leader};
}

}  // namespace sw::qdrant
