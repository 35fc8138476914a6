#include <gmock/gmock.h>

#include <algorithm>

#include "base/log.hpp"
#include "sim/chaos.hpp"
#include "sim/convergence.hpp"

namespace sw::sim {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Pair;

constexpr Spec primaries{.shape = Shape::Primaries, .size = 3, .copies = 2};
constexpr Spec tablets{.shape = Shape::Tablets, .size = 3, .copies = 2};

// A narrated simulation that also counts who stops which pod.
struct Scene : Simulation {
  explicit Scene(const Spec& spec, std::uint64_t seed = 1) : Simulation(seed, spec, true) {
    log::setLevel(log::Level::Off);
    api.observe([this](const Change& change) {
      if (change.resource != kube::pods || change.act == nullptr || !change.beginsDeletion()) return;
      ++stops[change.name];
      stoppers.insert(change.act->by);
    });
  }

  AssertionResult keepsTheInvariants() const {
    return stage.violation ? AssertionFailure() << stage.story : AssertionSuccess();
  }

  AssertionResult converges() {
    expectConvergence(*this);
    return isSettled() ? keepsTheInvariants() : AssertionFailure() << stage.story;
  }

  void change(const std::function<void(Spec&)>& how) {
    Spec next = spec();
    how(next);
    edit(next);
  }

  api::Status status() { return api::Cluster::parse(resource()).status; }

  std::map<std::string, int> stops;
  std::set<std::string> stoppers;
};

TEST(Simulator, OneSeedTellsOneStory) {
  log::setLevel(log::Level::Off);
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const std::string story = runSeed(seed, true).story;
    ASSERT_EQ(runSeed(seed, true).story, story);
    ASSERT_NE(runSeed(seed + 1, true).story, story);
  }
}

class EitherShape : public ::testing::TestWithParam<Spec> {};
INSTANTIATE_TEST_SUITE_P(Scenario, EitherShape, ::testing::Values(primaries, tablets),
                         [](const auto& run) { return run.param.shape == Shape::Primaries ? "Primaries" : "Tablets"; });

TEST_P(EitherShape, B1AnOperatorThatDiesAfterAnyWriteOfACreationLeavesNoOrphan) {
  int write = 0;
  for (bool crashed = true; crashed;) {
    Scene scene(GetParam());
    scene.replicas[0].writesBeforeCrash = ++write;
    ASSERT_TRUE(scene.converges());
    ASSERT_TRUE(scene.stops.empty()) << scene.stage.story;
    crashed = scene.replicas[0].writesBeforeCrash == 0;
  }
  EXPECT_GT(write, 20);
}

TEST_P(EitherShape, B1AnOperatorThatDiesAfterAnyWriteOfARollAndScaleInStopsEachPodOnce) {
  int write = 0;
  for (bool crashed = true; crashed;) {
    Scene scene(GetParam());
    ASSERT_TRUE(scene.converges());
    scene.replicas[0].writesBeforeCrash = ++write;
    scene.change([](Spec& spec) {
      ++spec.release;
      --spec.size;
    });
    ASSERT_TRUE(scene.converges());
    ASSERT_EQ(scene.stops.size(), 6) << scene.stage.story;
    ASSERT_THAT(scene.stops, Each(Pair(::testing::_, 1))) << scene.stage.story;
    crashed = scene.replicas[0].writesBeforeCrash == 0;
  }
  EXPECT_GT(write, 20);
}

TEST(Scenario, B2AStaleCacheDoesNotDeleteANewerPodOfTheSameName) {
  Scene scene({.size = 1, .copies = 2});
  ASSERT_TRUE(scene.converges());
  auto& [stale, current] = scene.replicas;
  const std::string follower = scene.database.shards.at(0).leader == "db-data-n0" ? "db-data-n1" : "db-data-n0";

  stale.process->connection().freeze(kube::pods);
  scene.lead(stale, false);
  scene.lead(current, true);
  scene.api.remove(kube::pods, follower);
  ASSERT_TRUE(scene.converges());
  const Json newer = scene.api.find(kube::pods, follower);

  scene.lead(current, false);
  scene.lead(stale, true);
  scene.change([](Spec& spec) { ++spec.release; });
  scene.runFor(10s);
  ASSERT_NE(scene.status().ledger.find(follower), nullptr) << "it never set out to roll the pod";
  EXPECT_EQ(scene.api.find(kube::pods, follower), newer);

  stale.process->connection().thaw();
  EXPECT_TRUE(scene.converges());
}

TEST(Scenario, B2AStaleCacheDoesNotPutAPodUnderTwoBudgets) {
  Scene scene({.size = 1, .copies = 2, .mode = Spec::Mode::Disabled});
  ASSERT_TRUE(scene.converges());
  auto& [current, stale] = scene.replicas;
  stale.process->connection().freeze(kube::disruptionBudgets);
  scene.change([](Spec& spec) { spec.mode = Spec::Mode::Cluster; });
  scene.runFor(5s);

  scene.lead(current, false);
  scene.change([](Spec& spec) { spec.mode = Spec::Mode::Shard; });
  scene.runFor(1s);
  scene.lead(stale, true);
  scene.runFor(5s);
  stale.process->connection().thaw();
  EXPECT_TRUE(scene.converges());
}

TEST_P(EitherShape, B3TwoOperatorsThatBothLeadShareOneBudget) {
  int contested = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Scene scene(GetParam(), seed);
    ASSERT_TRUE(scene.converges());
    scene.lead(scene.replicas[1], true);
    scene.change([](Spec& spec) { ++spec.release; });
    scene.drain("node-1", 20s);
    scene.drain("node-2", 20s);
    ASSERT_TRUE(scene.converges());
    contested += static_cast<int>(scene.stoppers.contains("operator-a") && scene.stoppers.contains("operator-b"));
  }
  EXPECT_GT(contested, 0);
}

TEST(Scenario, C3MembersThatAllComeBackEmptyFoundNoSecondCluster) {
  Scene scene({.size = 1, .copies = 3, .ephemeral = true});
  ASSERT_TRUE(scene.converges());
  for (const api::Member& member : scene.status().members) scene.fleet.crash(member.name);
  scene.runFor(1min);

  EXPECT_TRUE(scene.keepsTheInvariants());
  EXPECT_EQ(scene.database.servers.size(), 3);
  EXPECT_FALSE(scene.database.hasCatalog());
  EXPECT_TRUE(scene.status().founded);
  EXPECT_EQ(scene.status().condition("Available")->status, "False");
}

TEST(Scenario, C3EmptyKeepersFormNoMajorityEvenWhenTheStatusIsLost) {
  Scene scene(tablets);
  ASSERT_TRUE(scene.converges());
  const std::string survivor = "db-keeper-n2";
  scene.database.servers.at(survivor).unreachableUntil = scene.stage.now() + 30s;
  scene.fleet.loseVolume("db-keeper-n0");
  scene.fleet.loseVolume("db-keeper-n1");
  scene.runFor(10s);
  scene.wipeStatus();
  scene.runFor(10s);

  const auto keepersThat = [&](bool joined) {
    return std::ranges::count_if(scene.database.servers,
                                 [&](const auto& one) { return one.second.keeper && one.second.joined == joined; });
  };
  EXPECT_EQ(keepersThat(false), 2);
  EXPECT_EQ(keepersThat(true), 1);
  EXPECT_TRUE(scene.converges());
}

TEST(Scenario, F2AShardCreatedAtAnyMomentOfAScaleInSurvives) {
  const std::string empty = "db-data-n2";
  int landedThere = 0;
  for (Duration delay = 0ms; delay < 1500ms; delay += 20ms) {
    Scene scene({.shape = Shape::Tablets, .size = 2, .copies = 1, .ephemeral = true});
    ASSERT_TRUE(scene.converges());
    scene.change([](Spec& spec) { ++spec.size; });
    ASSERT_TRUE(scene.converges());
    ASSERT_TRUE(scene.database.server(empty)->copies.empty());

    scene.change([](Spec& spec) { --spec.size; });
    scene.stage.clock.runFor(delay);
    ASSERT_TRUE(scene.database.createTable(1));
    const int table = scene.tables++;
    const bool there = scene.database.shards.at(table).leader == empty;
    ASSERT_TRUE(scene.converges());
    ASSERT_THAT(scene.stage.story, ::testing::Not(::testing::HasSubstr("fails over")));
    landedThere += static_cast<int>(there && scene.stops.contains(empty));
  }
  EXPECT_GT(landedThere, 0);
}

TEST(Scenario, P4GrowingAndShrinkingNeverUsesAnIndexTwice) {
  Scene scene({.shape = Shape::Tablets, .size = 2, .copies = 2});
  const auto resize = [&](int size) {
    scene.change([&](Spec& spec) { spec.size = size; });
    return scene.converges();
  };
  ASSERT_TRUE(scene.converges());
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(resize(4));
    ASSERT_TRUE(resize(2));
    scene.wipeStatus();
    ASSERT_TRUE(scene.converges());
  }
  scene.change([](Spec& spec) { spec.pinned = true; });
  ASSERT_TRUE(scene.converges());
  EXPECT_THAT(scene.status().availableNodeIndexes, ElementsAre(api::NodeIndex{6}, api::NodeIndex{7}));
}

}  // namespace
}  // namespace sw::sim
