#include "reconcile/world.hpp"

#include <algorithm>

namespace sw::reconcile {
namespace {

template <class Map>
const typename Map::mapped_type* lookUp(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace

const Pod* World::pod(const std::string& member) const { return lookUp(pods, member); }
const Claim* World::claim(const std::string& member) const { return lookUp(claims, member); }
const Node* World::node(const std::string& name) const { return lookUp(*nodes, name); }

const Pod* World::livePod(const std::string& member) const {
  const Pod* found = pod(member);
  // A pod of an earlier resource of this name is about to be collected.
  const bool ours = found != nullptr && (found->controllerUid.empty() || found->controllerUid == cluster.uid);
  return ours && !found->deleting && !found->finished ? found : nullptr;
}

Result<const Pod*> World::runningPod(const std::string& member) const {
  const Pod* found = livePod(member);
  if (found == nullptr) return fail(pod(member) == nullptr ? "has no pod" : "is stopping");
  if (found->blank) return fail("has lost its data");
  if (found->ip.empty()) return fail("is not running yet");
  return found;
}

const Child* World::child(const kube::Resource& resource, const std::string& name) const {
  return lookUp(children, {resource, cluster.ns, name});
}

const Node* World::nodeOf(const std::string& member) const {
  const Pod* found = pod(member);
  return found == nullptr ? nullptr : node(found->node);
}

const Pool& World::pool(const std::string& name) const {
  return pools.at(static_cast<std::size_t>(std::ranges::find(pools, name, &Pool::name) - pools.begin()));
}

int World::sizeOf(const std::string& pool) const {
  const auto counts = [&](const api::Member& member) { return member.pool == pool && !member.leaving; };
  return static_cast<int>(std::ranges::count_if(cluster.status.members, counts));
}

std::vector<std::string> World::admittedTo(const std::string& pool) const {
  std::vector<std::string> names;
  for (const api::Member& member : cluster.status.members) {
    if (member.pool == pool && member.admitted && !member.leaving) names.push_back(member.name);
  }
  return names;
}

bool World::wantsShardOf(const api::Member& member) const {
  return member.shard.value_or(0) < pool(member.pool).shards.value_or(1);
}

bool World::isExpendable(const api::Member& member) const {
  return (member.ephemeral && pool(member.pool).storage.disposable) || cluster.hasGivenUp(member.name);
}

bool World::isStuck(const std::string& member) const {
  const Pod* found = pod(member);
  const Node* host = nodeOf(member);
  return found != nullptr && (found->trouble || (host != nullptr && !host->ready));
}

}  // namespace sw::reconcile
