#include "sim/model_engine.hpp"

#include <algorithm>

#include "reconcile/world.hpp"

namespace sw::sim {
namespace {

reconcile::Port clientPort() { return {"client", 7000}; }

std::vector<reconcile::Pool> poolsOf(Reach reach, const api::Cluster& cluster, const reconcile::Materials& materials) {
  const auto size = static_cast<int>(number(cluster.rawSpec, "size"));
  reconcile::Pool data{.name = dataPool,
                       .copies = size,
                       .storage = cluster.spec.storage,
                       .ports = {clientPort()},
                       .inputs = commonInputs(cluster, materials)};
  if (reach.database.shape == Shape::Primaries) {
    data.shards = size;
    data.copies = static_cast<int>(number(cluster.rawSpec, "copies"));
    return {std::move(data)};
  }
  data.fills = true;
  reconcile::Pool keeper{.name = keeperPool, .copies = keepers, .quorum = true, .inputs = data.inputs};
  return {std::move(data), std::move(keeper)};
}

Json podOf(const api::Cluster& /*cluster*/, const api::Member& member, const Json& inputs) {
  const Json& image = at(inputs, at(inputs, "image").is_null() ? "version" : "image");
  return json::object{{"containers", json::array{json::object{{"name", member.pool}, {"image", image}}}}};
}

// A slow member holds the survey up after the others have answered, so what it returns is already old.
Task<std::unique_ptr<reconcile::Findings>> survey(Reach reach, const reconcile::World& world) {
  Stage& stage = reach.stage;
  auto findings = std::make_unique<ModelFindings>(reach, world);
  co_await stage.clock.sleep(stage.dice.between(10ms, 60ms));
  findings->sample();
  const bool slow = std::ranges::any_of(reach.database.servers,
                                        [&](const auto& entry) { return stage.now() < entry.second.slowUntil; });
  const bool stalls = stage.dice.percent(slow ? 40 : reach.connection.weather().stalledSurveys);
  const Duration delay = stalls ? stage.dice.between(500ms, longestSurvey) : stage.dice.between(10ms, 150ms);
  if (stalls) stage.tell("a survey is held up for {} ms", delay.count());
  co_await stage.clock.sleep(delay);
  co_return findings;
}

}  // namespace

reconcile::Engine modelEngine(Reach reach) {
  return {.resource = modelClusters,
          .endpoint = [](const api::Cluster&) { return reconcile::Endpoint{"model", "default", clientPort()}; },
          .pools = std::bind_front(poolsOf, reach),
          .podSpec = podOf,
          .survey = std::bind_front(survey, reach)};
}

ModelFindings::ModelFindings(Reach reach, const reconcile::World& world)
    : reach_(reach), world_(world), began_(reach.connection.surveys.insert(reach.stage.now())) {}

void ModelFindings::sample() {
  const Database& database = reach_.database;
  for (const api::Member& member : world_.cluster.status.members) {
    const Server* server = database.server(member.name);
    const reconcile::Pod* pod = world_.pod(member.name);
    if (server == nullptr || pod == nullptr || server->podUid != pod->uid) continue;
    if (!server->running || reach_.stage.now() < server->unreachableUntil) continue;
    answered_[member.name] = server->joined;
    founded = founded || database.holdsCatalog(*server);
  }
  if (founded) {
    for (const auto& [name, keeper] : database.members) listed_.insert(name);
    layout_ = database.layout;
  } else {
    outage = "no member that holds the catalog answers";
  }
  for (const auto& [id, shard] : database.shards) sampleShard(id, shard);
  for (const api::Member& member : world_.cluster.status.members) sampleMember(member);
  const auto kind = database.shape == Shape::Primaries ? safety::Quorum::Kind::Leaders : safety::Quorum::Kind::Fixed;
  if (founded) quorums.push_back({"the voters", kind, database.voters()});
}

// Without the catalog, a shard is known only if one of its holders answers.
void ModelFindings::sampleShard(int id, const Shard& shard) {
  const auto knowsOfIt = [&](const std::string& member) { return answered_.contains(member) && answered_.at(member); };
  if (!founded && std::ranges::none_of(shard.holders, knowsOfIt)) return;
  safety::Shard& seen = shards.emplace_back(std::to_string(id));
  seen.wanted = static_cast<int>(number(world_.cluster.rawSpec, "copies"));
  if (!shard.heir.empty()) seen.unsettled = "is changing leader";
  const bool led = answered_.contains(shard.leader) && reach_.database.hasLeader(id);
  if (!led) outage = fmt::format("shard {} has no leader", id);
  for (const std::string& member : shard.holders) {
    safety::Copy& copy = seen.copies.emplace_back(member, safety::Sync::Down, member == shard.leader, true, "is down");
    if (!answered_.contains(member)) continue;
    copy.sync = led && reach_.database.serves(id, member) ? safety::Sync::InSync : safety::Sync::CatchingUp;
    copy.note = "is behind";
  }
}

void ModelFindings::sampleMember(const api::Member& member) {
  const Database& database = reach_.database;
  const Server* server = database.server(member.name);
  reconcile::MemberReport& report = members[member.name];
  report.remembered = !founded || listed_.contains(member.name);
  if (database.shape == Shape::Tablets && member.pool == dataPool) {
    report.fenced = founded && database.fenced.contains(member.name);
  }
  if (!answered_.contains(member.name)) {
    report.sighting = safety::Unknown{"does not answer", server != nullptr && server->running, founded};
    return;
  }
  const safety::Shard* own = member.shard ? shard(*member.shard) : nullptr;
  const safety::Copy* copy = own == nullptr ? nullptr : own->copyOn(member.name);
  const bool placed = !member.shard || copy != nullptr || !world_.wantsShardOf(member);
  report.sighting = safety::Known{server->version, server->joined && placed};
  if (copy != nullptr) report.role = copy->leader ? "primary" : "replica";
}

const safety::Shard* ModelFindings::shard(int id) const {
  const auto found = std::ranges::find(shards, std::to_string(id), &safety::Shard::name);
  return found == shards.end() ? nullptr : &*found;
}

}  // namespace sw::sim
