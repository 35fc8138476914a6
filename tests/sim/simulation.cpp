#include "sim/simulation.hpp"

#include <algorithm>

#include "sim/narrator.hpp"

namespace sw::sim {
namespace {

constexpr Duration tickInterval = 50ms;

}  // namespace

Simulation::Simulation(std::uint64_t seed, const Spec& first, bool narrated)
    : stage(seed, narrated), database(stage, first.shape), spec_(first) {
  if (narrated) api.observeFirst([this](const Change& change) { narrate(stage, change); });
  referee.noteSpec(spec_);
  createResource();
  replicas = {Replica{"operator-a", true}, Replica{"operator-b"}};
  for (Replica& replica : replicas) start(replica);
  background_.spawn(tickForever());
}

bool Simulation::runUntil(const std::function<bool()>& done, Duration limit) {
  for (const Duration end = stage.now() + limit; !stage.violation && stage.now() < end;) {
    if (done()) return true;
    stage.clock.runFor(tickInterval);
  }
  return false;
}

void Simulation::runFor(Duration span) {
  runUntil([] { return false; }, span);
}

Task<> Simulation::tickForever() {
  while (true) {
    co_await stage.clock.sleep(tickInterval);
    fleet.tick();
    database.tick();
    if (spec_.shape == Shape::Tablets && std::ssize(database.shards) < tables) database.createTable(spec_.copies);
  }
}

void Simulation::createResource() {
  api.create(modelClusters, clusterName, {{"metadata", {{"namespace", ns}}}, {"spec", spec_.json()}});
}

void Simulation::edit(const Spec& spec) {
  spec_ = spec;
  referee.noteSpec(spec);
  api.handle({kube::Verb::Update, {modelClusters, ns, clusterName}, json::object{{"spec", spec.json()}}}).value();
}

void Simulation::wipeStatus() {
  stage.tell("the status is wiped");
  api.patch(modelClusters, clusterName, json::object{{"status", nullptr}});
  referee.noteAmnesia();
}

void Simulation::recreateResource() {
  api.remove(modelClusters, clusterName);
  createResource();
  referee.noteAmnesia();
}

void Simulation::start(Replica& replica) {
  replica.process = std::make_unique<Process>(stage, api, database, referee, replica.weather, replica.name);
  replica.process->lead(replica.leads);
  replica.process->connection().onWrite = [this, &replica] {
    ++writes;
    if (replica.writesBeforeCrash == 0) return;
    if (--replica.writesBeforeCrash > 0) return;
    replica.fate = stage.clock.after(0ms, [this, &replica] { crash(replica); });
  };
}

void Simulation::lead(Replica& replica, bool leads) {
  if (std::exchange(replica.leads, leads) == leads) return;
  stage.tell("{} {}", replica.name, leads ? "believes that it leads" : "stops leading");
  if (replica.process) replica.process->lead(leads);
}

void Simulation::crash(Replica& replica) {
  stage.tell("{} crashes", replica.name);
  replica.process.reset();
  replica.fate = stage.clock.after(stage.dice.between(50ms, 1s), [this, &replica] { start(replica); });
}

void Simulation::later(Duration delay, std::function<void()> step) { background_.spawn(after(delay, std::move(step))); }

Task<> Simulation::after(Duration delay, std::function<void()> step) {
  co_await stage.clock.sleep(delay);
  step();
}

bool Simulation::isSettled() {
  const Json& cluster = resource();
  return background_.size() == 1 && isReady(cluster) && items(cluster, "status", "disruptions").empty() &&
         at(cluster, "status", "observedGeneration") == at(cluster, "metadata", "generation");
}

}  // namespace sw::sim
