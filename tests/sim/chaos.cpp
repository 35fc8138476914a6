#include "sim/chaos.hpp"

#include <algorithm>
#include <array>

#include "sim/convergence.hpp"

namespace sw::sim {
namespace {

// Small clusters show the same races as large ones, and many more of them in a second.
constexpr int mostDataMembers = 6;

void drawSize(Dice& dice, Spec& spec) {
  if (spec.shape == Shape::Tablets) {
    spec.size = dice.between(spec.copies, spec.copies + 2);
  } else {
    spec.size = dice.between(1, std::min(3, mostDataMembers / spec.copies));
  }
}

void drawBudget(Dice& dice, Spec& spec) {
  using enum Spec::Mode;
  spec.mode = dice.pick(std::array{Shard, Shard, Shard, Shard, Cluster, Disabled});
  spec.maxUnavailable = dice.pick(std::array{0, 1, 1, 1, 1, 2});
  spec.allowDowntime = dice.percent(25);
}

Spec drawSpec(Dice& dice) {
  Spec spec{.shape = dice.percent(70) ? Shape::Primaries : Shape::Tablets,
            .copies = dice.pick(std::array{1, 2, 2, 3}),
            .ephemeral = dice.percent(25),
            .pinned = dice.percent(30)};
  drawSize(dice, spec);
  drawBudget(dice, spec);
  return spec;
}

// Each run draws its own few kinds of trouble, so that no kind always hides behind another.
class Chaos {
 public:
  explicit Chaos(Simulation& sim) : sim_(sim), dice_(sim.stage.dice) {}

  void rage() {
    static constexpr std::array requests{&Chaos::roll,       &Chaos::resize, &Chaos::editOtherwise, &Chaos::evict,
                                         &Chaos::evictShard, &Chaos::drain,  &Chaos::evictSeveral};
    static constexpr std::array faults{
        &Chaos::crashOperator, &Chaos::splitLeadership, &Chaos::cutOffMember, &Chaos::cutOffAll,
        &Chaos::slowMember,    &Chaos::lagMember,       &Chaos::crashMember,  &Chaos::cutPower,
        &Chaos::loseVolume,    &Chaos::loseStatus,      &Chaos::createTable,
    };
    std::vector<void (Chaos::*)()> chosen(dice_.between(0, 3));
    for (auto& fault : chosen) fault = dice_.pick(faults);
    const auto sometimes = [&](int percent) { return dice_.percent(30) ? percent : 0; };
    for (Simulation::Replica& replica : sim_.replicas) {
      replica.weather = {.lostRequests = sometimes(4),
                         .lostReplies = sometimes(4),
                         .stalledCalls = sometimes(6),
                         .stalledSurveys = sometimes(replica.leads ? 3 : 60),
                         .stalledWatches = sometimes(15)};
    }

    for (int steps = dice_.between(2, 4); steps > 0; --steps) {
      if (!chosen.empty()) sim_.later(dice_.between(0ms, 1s), [this, fault = dice_.pick(chosen)] { (this->*fault)(); });
      sim_.runFor(dice_.between(0ms, 500ms));
      (this->*dice_.pick(requests))();
      sim_.runFor(dice_.between(0ms, 1s));
    }
    sim_.runFor(2s);
  }

  void subside() {
    sim_.stage.tell("the faults end");
    for (Simulation::Replica& replica : sim_.replicas) {
      replica.weather = {};
      replica.writesBeforeCrash = 0;
    }
    sim_.lead(sim_.replicas[1], false);
    if (sim_.spec().broken) change([](Spec& spec) { spec.broken = false; });
  }

 private:
  void change(const std::function<void(Spec&)>& edit) {
    Spec spec = sim_.spec();
    edit(spec);
    sim_.edit(spec);
  }

  void roll() {
    change([&](Spec& spec) {
      spec.broken = dice_.percent(15);
      spec.release = 1 - spec.release;
    });
  }

  void resize() {
    change([&](Spec& spec) {
      if (spec.shape == Shape::Primaries && dice_.percent(50)) {
        spec.copies = dice_.between(1, std::min(3, mostDataMembers / spec.size));
      } else {
        drawSize(dice_, spec);
      }
    });
  }

  void editOtherwise() {
    change([&](Spec& spec) {
      switch (dice_.between(0, 4)) {
        case 0: spec.pinned = !spec.pinned; break;
        case 1: spec.gibibytes = 3 - spec.gibibytes; break;
        case 2: spec.ephemeral = false; break;
        default: drawBudget(dice_, spec);
      }
    });
  }

  void evict() {
    const auto& pods = sim_.api.collection(kube::pods).objects;
    if (!pods.empty()) sim_.evict(dice_.pick(pods).first, 3s);
  }

  void evictSeveral() {
    for (int count = dice_.between(2, 4); count > 0; --count) evict();
  }

  void evictShard() {
    if (sim_.database.shards.empty()) return;
    for (const std::string& member : dice_.pick(sim_.database.shards).second.holders) sim_.evict(member, 3s);
  }

  void drain() { sim_.drain(dice_.pick(Fleet::nodeNames), 3s); }

  void crashOperator() { sim_.replicas.at(dice_.percent(75) ? 0 : 1).writesBeforeCrash = dice_.between(1, 6); }
  void splitLeadership() { sim_.lead(sim_.replicas[1], true); }

  void afflict(Duration Server::* until, std::string_view how) {
    if (sim_.database.servers.empty()) return;
    const std::string& name = dice_.pick(sim_.database.servers).first;
    sim_.database.servers.at(name).*until = sim_.stage.now() + dice_.between(500ms, 4s);
    sim_.stage.tell("{} is {} for a while", name, how);
  }
  void cutOffMember() { afflict(&Server::unreachableUntil, "out of the operator's reach"); }
  void slowMember() { afflict(&Server::slowUntil, "slow"); }
  void lagMember() { afflict(&Server::laggingUntil, "lagging"); }

  void cutOffAll() {
    sim_.stage.tell("all members are out of the operator's reach for a while");
    const Duration until = sim_.stage.now() + dice_.between(500ms, 3s);
    for (auto& [name, server] : sim_.database.servers) server.unreachableUntil = until;
  }

  // A running member whose disk the cluster can do without. The loss of the last copy proves nothing about an operator.
  std::optional<std::string> dispensableMember() {
    const Database& database = sim_.database;
    if (database.servers.empty()) return std::nullopt;
    const auto& [name, server] = dice_.pick(database.servers);
    const auto survives = [&](const auto& held) { return database.keptWithout(held.first, name).has_value(); };
    const auto catalogs =
        std::ranges::count_if(database.servers, [&](const auto& other) { return database.holdsCatalog(other.second); });
    const bool spare = catalogs > (server.keeper ? 2 : 1) && std::ranges::all_of(server.copies, survives);
    return spare && server.running ? std::optional(name) : std::nullopt;
  }

  void crashMember() {
    if (const auto member = dispensableMember()) sim_.fleet.crash(*member);
  }

  void loseVolume() {
    const auto member = dispensableMember();
    if (member && sim_.database.server(*member)->durable) sim_.fleet.loseVolume(*member);
  }

  void cutPower() {
    const std::string node = dice_.pick(Fleet::nodeNames);
    sim_.fleet.power(node, false);
    sim_.later(dice_.between(500ms, 3s), [&fleet = sim_.fleet, node] { fleet.power(node, true); });
  }

  void loseStatus() {
    const bool durable = std::ranges::all_of(sim_.database.servers, [](const auto& one) { return one.second.durable; });
    if (durable && dice_.percent(30)) return sim_.recreateResource();
    sim_.wipeStatus();
  }

  void createTable() { ++sim_.tables; }

  Simulation& sim_;
  Dice& dice_;
};

}  // namespace

Outcome runSeed(std::uint64_t seed, bool narrated) {
  Dice dice(~seed);
  Simulation sim(seed, drawSpec(dice), narrated);
  // Most runs strike a cluster at rest, and some one that is still being created.
  if (dice.percent(85) && sim.runUntil([&] { return sim.isSettled(); }, 1min)) sim.runFor(longestDelay);
  Chaos chaos(sim);
  chaos.rage();
  chaos.subside();
  expectConvergence(sim);
  return {std::move(sim.stage.violation), std::move(sim.stage.story)};
}

}  // namespace sw::sim
