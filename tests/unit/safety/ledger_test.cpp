#include <gtest/gtest.h>

#include "unit/safety/scene.hpp"

namespace sw::safety {
namespace {

using namespace std::chrono_literals;

struct TheLedger : testing::Test, Scene {
  TheLedger() : Scene(ofPrimaries(1, 3)) {}

  bool listsAfter(std::chrono::seconds span, const MemberName& name) {
    now += span;
    settle();
    return ledger.find(name) != nullptr;
  }
};

TEST_F(TheLedger, AnEntryFollowsItsMemberUntilALaterPodIsInSync) {
  ask("a1");
  EXPECT_TRUE(listsAfter(1s, "a1"));
  stop("a1");
  lag("a1");
  EXPECT_TRUE(listsAfter(1h, "a1"));
  heal("a1");
  EXPECT_FALSE(listsAfter(0s, "a1"));
}

TEST_F(TheLedger, AnUnusedGrantLapsesTwoMinutesAfterItWasLastAskedFor) {
  ask("a1");
  now += 100s;
  ask("a1");
  EXPECT_TRUE(listsAfter(119s, "a1"));
  EXPECT_FALSE(listsAfter(1s, "a1"));
}

TEST_F(TheLedger, AQuickRepeatChangesNothingAndSoCostsNoWrite) {
  ask("a1");
  const Ledger before = ledger;
  now += renewalInterval - 1s;
  ask("a1");
  EXPECT_EQ(ledger, before);
}

TEST_F(TheLedger, AGrantForALaterPodWaitsForThatPodToGo) {
  ask("a1");
  stop("a1");
  heal("a1");
  ask("a1");
  EXPECT_TRUE(listsAfter(1s, "a1"));
}

TEST_F(TheLedger, AnEvictionDoesNotUndoARetirement) {
  ask("a1", Cause::Retire);
  ask("a1", Cause::Eviction);
  ASSERT_EQ(ledger.entries.size(), 1);
  EXPECT_EQ(ledger.entries[0].cause, Cause::Retire);
}

TEST_F(TheLedger, ARemovalOutdatesEarlierSurveysAndAGrantDoesNot) {
  ask("a1");
  ledger.remove("a2");
  EXPECT_TRUE(std::holds_alternative<Allow>(judge("a1")));
  ledger.remove("a1");
  EXPECT_EQ(std::get<Refuse>(judge("a2")).rule, Refuse::Rule::StaleSurvey);
}

TEST_F(TheLedger, AHandOverReservesItsTargetUntilItIsCompleteAndGranted) {
  ask("a0");
  promote("a1", "a");
  settle();
  EXPECT_NE(ledger.reserving("a1"), nullptr);

  ask("a0");
  survey.shards[0].unsettled = "is waiting for the sentinels";
  settle();
  EXPECT_NE(ledger.reserving("a1"), nullptr);

  const Ledger before = ledger;
  survey.shards[0].unsettled.reset();
  settle();
  EXPECT_EQ(ledger.reserving("a1"), nullptr);
  EXPECT_GT(ledger.epoch, before.epoch);
}

TEST_F(TheLedger, AHandOverThatNobodyFollowsUpLapses) {
  ask("a0");
  EXPECT_TRUE(listsAfter(handOverLifetime - 1s, "a0"));
  EXPECT_FALSE(listsAfter(1s, "a0"));
}

}  // namespace
}  // namespace sw::safety
