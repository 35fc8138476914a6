#include "sim/convergence.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "reconcile/names.hpp"

namespace sw::sim {
namespace {

// Long enough for an unused grant to lapse, twice over.
constexpr Duration patience = 5min;
// Longer than any delay, and than the operator's slowest poll.
constexpr Duration quietSpell = longestSurvey + 1s;

// All that the operator has made, without the indexes and the nodes, which do depend on the past.
std::multiset<std::string> portraitOf(Simulation& sim) {
  std::multiset<std::string> lines;
  for (const kube::Resource& resource : {kube::pods, kube::claims}) {
    for (const auto& [name, revision] : sim.api.collection(resource).objects) {
      const Json& meta = at(revision->object, "metadata");
      const Json& spec = at(revision->object, "spec");
      lines.insert(fmt::format("{} of {}/{} {} {} {}", resource.kind, text(meta, "labels", reconcile::label::pool),
                               text(meta, "labels", reconcile::label::shardIndex),
                               text(meta, "annotations", reconcile::annotation::inputs), text(spec, "storageClassName"),
                               text(spec, "resources", "requests", "storage")));
    }
  }
  for (const kube::Resource& resource :
       {kube::services, kube::secrets, kube::disruptionBudgets, kube::networkPolicies}) {
    for (const auto& [name, revision] : sim.api.collection(resource).objects) {
      lines.insert(fmt::format("{} {} {}", resource.kind, name, serialize(at(revision->object, "spec"))));
    }
  }
  return lines;
}

// How the database itself falls short of the spec, whatever the status says.
std::optional<std::string> shortfall(Simulation& sim) {
  const Spec& spec = sim.spec();
  const Database& database = sim.database;
  const bool tablets = spec.shape == Shape::Tablets;
  const int size = spec.dataMembers() + (tablets ? keepers : 0);
  if (std::ssize(database.members) != size || std::ssize(database.servers) != size) {
    return fmt::format("{} members and {} disks, not {}", database.members.size(), database.servers.size(), size);
  }
  for (const auto& [name, server] : database.servers) {
    if (!database.isUp(name) || server.version != spec.version()) return name + " does not run the spec";
    if (database.fenced.contains(name)) return name + " is fenced";
  }
  if (std::ssize(database.shards) != (tablets ? sim.tables : spec.size)) return "the wrong number of shards";
  for (const auto& [id, shard] : database.shards) {
    const auto serves = [&](const std::string& member) { return database.serves(id, member); };
    if (std::ranges::count_if(shard.holders, serves) < spec.copies) return fmt::format("shard {} lacks a copy", id);
  }
  return std::nullopt;
}

// Calls that were held up may still land after the status first says Ready, so rest begins with a quiet spell.
bool comeToRest(Simulation& sim) {
  int writes = sim.writes;
  Duration quietSince = sim.stage.now();
  return sim.runUntil(
      [&] {
        if (std::exchange(writes, sim.writes) != sim.writes || !sim.isSettled()) quietSince = sim.stage.now();
        return sim.stage.now() - quietSince >= quietSpell;
      },
      patience);
}

void compareWithFreshCluster(Simulation& sim) {
  Simulation fresh(0, sim.spec(), false);
  fresh.runUntil([&] { return fresh.isSettled(); }, patience);
  std::vector<std::string> difference;
  std::ranges::set_symmetric_difference(portraitOf(sim), portraitOf(fresh), std::back_inserter(difference));
  if (difference.empty()) return;
  sim.stage.report({invariant::sameEnd, fmt::format("a new cluster differs in: {}", fmt::join(difference, "; "))});
}

// A fault can take a shard's last copy just as a move gives up the one before.
bool asksAboutLostShard(Simulation& sim) {
  const auto isLost = [&](const auto& shard) { return !sim.database.keptWithout(shard.first, ""); };
  const auto asks = [](const Json& condition) { return at(condition, "reason") == "DataUnavailable"; };
  return std::ranges::any_of(sim.database.shards, isLost) &&
         std::ranges::any_of(items(sim.resource(), "status", "conditions"), asks);
}

}  // namespace

void expectConvergence(Simulation& sim) {
  if (!comeToRest(sim)) {
    // With every disk that knew the cluster gone, waiting for a person is the right end.
    if (!sim.database.members.empty() && !sim.database.hasCatalog()) return;
    if (asksAboutLostShard(sim)) return;
    return sim.stage.report({sim.isSettled() ? invariant::rests : invariant::converges,
                             "it is still not at rest: " + shortfall(sim).value_or("the status does not settle")});
  }
  if (const auto lacking = shortfall(sim)) return sim.stage.report({invariant::converges, "Ready, but " + *lacking});
  const int writes = sim.writes;
  sim.runFor(quietSpell);
  if (sim.writes != writes) return sim.stage.report({invariant::rests, "the operator writes again"});
  compareWithFreshCluster(sim);
}

}  // namespace sw::sim
