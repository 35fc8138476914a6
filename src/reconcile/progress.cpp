#include "reconcile/progress.hpp"

#include <algorithm>

namespace sw::reconcile {

bool isOutdated(const World& world, const api::Member& member) {
  const Pod* pod = world.livePod(member.name);
  // Without its materials the spec's inputs are not known.
  if (pod == nullptr || world.materials.missing || !world.materials.login) return false;
  const auto report = world.findings->members.find(member.name);
  // The same inputs in another order, as another release may write them, are the same.
  const Json& inputs = world.pool(member.pool).inputs;
  return (pod->inputs != serialize(inputs) && parseJson(pod->inputs) != inputs) ||
         (report != world.findings->members.end() && report->second.needsRestart) ||
         std::ranges::count(world.cluster.toRestart, pod->uid) > 0;
}

bool hasWrongStorage(const World& world, const api::Member& member) {
  const api::Storage& wanted = world.pool(member.pool).storage;
  if (member.ephemeral != wanted.ephemeral) return true;
  const Claim* claim = world.claim(member.name);
  if (claim == nullptr) return false;
  if (!wanted.storageClassName.empty() && claim->storageClass != wanted.storageClassName) return true;
  const std::int64_t bytes = api::quantity(wanted.size);
  return claim->bytes > bytes || (claim->bytes < bytes && !world.expandableClasses.contains(claim->storageClass));
}

bool hasLostVolume(const World& world, const api::Member& member) {
  const Pod* pod = world.livePod(member.name);
  if (member.admitted && world.pool(member.pool).rostered && (pod == nullptr ? member.ephemeral : pod->blank))
    return true;
  if (member.ephemeral) return false;
  const Claim* claim = world.claim(member.name);
  if (claim == nullptr) return member.admitted;
  return claim->deleting || world.strandedClaims.contains(member.name);
}

bool isCurrent(const World& world, const api::Member& member) {
  return world.livePod(member.name) && !isOutdated(world, member) && !hasWrongStorage(world, member);
}

bool isProven(const World& world, const Pool& pool) {
  return !world.materials.missing && std::ranges::any_of(world.cluster.status.members, [&](const api::Member& member) {
    return member.pool == pool.name && isCurrent(world, member) && world.survey.healthy(member.name);
  });
}

std::optional<std::string> fallbackInputs(const World& world, const Pool& pool) {
  if (isProven(world, pool)) return std::nullopt;
  for (const api::Member& member : world.cluster.status.members) {
    if (member.pool == pool.name && world.survey.healthy(member.name)) return world.pod(member.name)->inputs;
  }
  return std::nullopt;
}

const api::Member* successorOf(const api::Status& status, const api::Member& member) {
  const auto found = std::ranges::find_if(
      status.members, [&](const api::Member& other) { return other.replaces == member.name && !other.leaving; });
  return found == status.members.end() ? nullptr : &*found;
}

bool isSuperseded(const World& world, const api::Status& status, const api::Member& member) {
  const api::Cluster& cluster = world.cluster;
  if (hasLostVolume(world, member) || std::ranges::count(cluster.toReplace, member.name) > 0 ||
      cluster.hasGivenUp(member.name)) {
    return true;
  }
  if (member.displaced && (member.ephemeral || !cluster.spec.allowDowntime)) return true;
  // A roll chooses when to begin, by adding the successor. Undoing the edit keeps the member.
  return successorOf(status, member) && (isOutdated(world, member) || hasWrongStorage(world, member));
}

bool awaitsEvacuation(const World& world, const api::Member& member) {
  const auto report = world.findings->members.find(member.name);
  if (report == world.findings->members.end() || !report->second.fenced || !member.admitted) return false;
  return !*report->second.fenced || (!member.shard && !world.survey.shardsOn(member.name).empty());
}

std::vector<api::Member> groupOf(const api::Status& status, const std::string& pool, std::optional<int> shard) {
  std::vector<api::Member> group;
  for (const api::Member& member : status.members) {
    if (member.pool == pool && member.shard == shard && !member.leaving) group.push_back(member);
  }
  return group;
}

}  // namespace sw::reconcile
