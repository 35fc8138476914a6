#include "safety/forecast.hpp"

#include <gmock/gmock.h>

#include "unit/safety/scene.hpp"

namespace sw::safety {
namespace {

using testing::ElementsAre;

std::vector<std::string> told(const Scene& scene, const Names& members) {
  std::vector<std::string> lines;
  for (const Step& step : forecast(scene.survey, scene.ledger, scene.budget, members))
    lines.push_back(step.member + " " + std::string(keyword(step.verdict)));
  return lines;
}

TEST(Forecast, EveryPrimaryCanBeDownOnceEachHasHandedOver) {
  EXPECT_THAT(told(Scene::ofPrimaries(3, 2), {"a0", "b0", "c0"}),
              ElementsAre("a0 HandOver", "a0 Allow", "b0 HandOver", "b0 Allow", "c0 HandOver", "c0 Allow"));
}

TEST(Forecast, TwoCopiesOfAShardCannotBeDownTogether) {
  EXPECT_THAT(told(Scene::ofPrimaries(1, 2), {"a1", "a0"}), ElementsAre("a1 Allow", "a0 LastCopy"));
}

TEST(Forecast, WhatIsUnderWayHasSpentItsSlack) {
  Scene scene = Scene::ofPrimaries(1, 3);
  scene.ask("a1", Cause::Roll);
  EXPECT_THAT(told(scene, {"a2"}), ElementsAre("a2 Budget"));
}

TEST(Forecast, AMemberThatIsReplacedLeavesItsVoteToItsSuccessor) {
  EXPECT_THAT(told(Scene::ofPrimaries(3, 1), {"a0", "b0"}), ElementsAre("a0 AddCopy", "b0 AddCopy"));
}

TEST(Forecast, ACopyIsOfNoUseIfItsPredecessorCannotThenRetire) {
  Scene scene = Scene::ofPool(3);
  scene.addShard("a", {"n0"});
  scene.survey.quorums.push_back({.name = "the peers", .voters = {"n0", "n1", "n2"}});
  EXPECT_THAT(told(scene, {"n0"}), ElementsAre("n0 AddCopy"));
  EXPECT_THAT(told(scene, {"n0", "n1"}), ElementsAre("n1 Allow", "n0 Quorum"));
}

TEST(Forecast, TheOnlySentinelMayBeGoneBeforeItHasMovedLeadership) {
  EXPECT_THAT(told(Scene::ofSentinels(2, 1), {"a0", "s0"}), ElementsAre("s0 Allow", "a0 Quorum"));
  EXPECT_THAT(told(Scene::ofSentinels(2, 3), {"a0", "s0"}), ElementsAre("s0 Allow", "a0 HandOver", "a0 Allow"));
}

TEST(Condensing, ShardsWithTheSameCopiesInTheSameStateCountOnce) {
  Scene scene = Scene::ofPool(3);
  for (const char* name : {"a", "b", "c", "d"}) scene.addShard(name, {"n0", "n1"});
  scene.addShard("led otherwise", {"n1", "n0"});
  scene.survey.shards[3].copies[1].sync = Sync::CatchingUp;
  const auto named = [](const char* name) { return testing::Field(&Shard::name, name); };
  EXPECT_THAT(condensed(scene.survey.shards), ElementsAre(named("a (+2)"), named("d"), named("led otherwise")));
}

}  // namespace
}  // namespace sw::safety
