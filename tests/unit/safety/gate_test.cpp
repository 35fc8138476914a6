#include <gmock/gmock.h>

#include "unit/safety/scene.hpp"

namespace sw::safety {
namespace {

using Rule = Refuse::Rule;
using enum Limit::Kind;

MATCHER(IsAllowed, "") { return std::holds_alternative<Allow>(arg) && !std::get<Allow>(arg).downtime; }
MATCHER(IsAllowedWithDowntime, "") { return std::holds_alternative<Allow>(arg) && std::get<Allow>(arg).downtime; }
MATCHER(NeedsACopy, "") { return std::holds_alternative<AddCopy>(arg); }
MATCHER_P(HandsOverTo, heir, "") {
  return std::holds_alternative<HandOver>(arg) && std::get<HandOver>(arg).targets() == Names{heir};
}
MATCHER_P(IsRefused, rule, "") { return std::holds_alternative<Refuse>(arg) && std::get<Refuse>(arg).rule == rule; }

// Rule 1: the ledger and Kubernetes overrule the survey.

TEST(WhoCounts, AMemberInTheLedgerIsDownThoughItLooksWell) {
  Scene scene = Scene::ofPrimaries(1, 3);
  scene.ask("a1");
  const Refuse refusal = std::get<Refuse>(scene.judge("a2"));
  EXPECT_EQ(refusal.reason, "shard a has no room in its budget: a1 is being evicted");
  EXPECT_EQ(refusal.waitingFor, "a1");
}

TEST(WhoCounts, ATerminatingMemberIsDownThoughItStillAnswers) {
  Scene scene = Scene::ofPrimaries(1, 2);
  scene.member("a1").presence = Presence::Gone;
  EXPECT_THAT(scene.judge("a0"), IsRefused(Rule::LastCopy));
}

TEST(WhoCounts, ACopyOnAnIdentityThatIsNoMemberIsDown) {
  Scene scene = Scene::ofPool(1);
  scene.addShard("a", {"n0", "stranger"});
  EXPECT_THAT(scene.judge("n0"), IsRefused(Rule::LastCopy));
}

TEST(WhoCounts, APodThatIsNotOnRecordStays) {
  EXPECT_THAT(Scene::ofPrimaries(1, 3).judge("stranger"), IsRefused(Rule::Unproven));
}

// Rule 2: each shard stays within its budget.

TEST(ShardBudget, ALargerBudgetLetsMoreGoButNeverTheLastCopy) {
  Scene scene = Scene::ofPrimaries(1, 3);
  scene.budget.limit = {MaxUnavailable, 3};
  EXPECT_THAT(scene.ask("a1"), IsAllowed());
  EXPECT_THAT(scene.ask("a2"), IsAllowed());
  EXPECT_THAT(scene.ask("a0"), IsRefused(Rule::LastCopy));
}

TEST(ShardBudget, PercentagesRoundUp) {
  EXPECT_EQ((Limit{MaxUnavailable, 34, true}.minAvailable(3)), 1);
  EXPECT_EQ((Limit{MaxUnavailable, 33, true}.minAvailable(3)), 2);
  EXPECT_EQ((Limit{MinAvailable, 34, true}.minAvailable(3)), 2);
}

TEST(ShardBudget, AMemberNeedsRoomInEveryShardThatItHolds) {
  Scene scene = Scene::ofPool(5);
  scene.addShard("a", {"n0", "n1", "n2"});
  scene.addShard("b", {"n3", "n2", "n4"});
  scene.ask("n4");
  EXPECT_THAT(scene.judge("n2"), IsRefused(Rule::Budget));
  EXPECT_THAT(scene.judge("n1"), IsAllowed());
}

TEST(ShardBudget, ALaggingMemberCostsNothingUnlessAnotherDisruptionCountsOnIt) {
  Scene scene = Scene::ofPrimaries(1, 3);
  scene.lag("a1");
  scene.lag("a2");
  EXPECT_THAT(scene.ask("a1"), IsAllowed());
  EXPECT_THAT(scene.ask("a2"), IsRefused(Rule::Budget));
}

TEST(ShardBudget, AClusterWideBudgetSpansTheShards) {
  Scene scene = Scene::ofPrimaries(3, 2);
  scene.budget.scope = Budget::Scope::Pool;
  EXPECT_THAT(scene.ask("a1"), IsAllowed());
  EXPECT_THAT(scene.ask("b1"), IsRefused(Rule::Budget));
}

TEST(ShardBudget, ADisabledBudgetPassesEvictionsButStillBindsRollsAndGuardsData) {
  Scene scene = Scene::ofPrimaries(1, 2);
  scene.budget.bindsEvictions = false;
  EXPECT_THAT(scene.judge("a0", Cause::Eviction), IsAllowed());
  scene.ask("a1");
  EXPECT_THAT(scene.judge("a0", Cause::Eviction), IsAllowed());
  EXPECT_THAT(scene.judge("a0", Cause::Roll), IsRefused(Rule::LastCopy));
  scene.makeEphemeral();
  EXPECT_THAT(scene.judge("a0", Cause::Eviction), IsRefused(Rule::LastCopy));
}

TEST(ShardBudget, AChangeUnderWayEndsFirst) {
  Scene scene = Scene::ofPrimaries(2, 2);
  scene.survey.shards[0].unsettled = "is moving slots";
  EXPECT_EQ(explain(scene.judge("a1")), "shard a is moving slots");
  EXPECT_THAT(scene.judge("b1"), IsAllowed());
}

// Rule 3: each quorum keeps its majority.

TEST(Quorums, FiveVotersSpareTwo) {
  Scene scene;
  scene.addQuorum("the keepers", Quorum::Kind::Fixed, 5);
  scene.crash("k0");
  EXPECT_THAT(scene.ask("k1"), IsAllowed());
  EXPECT_THAT(scene.ask("k2"), IsRefused(Rule::Quorum));
}

TEST(Quorums, FewerThanHalfOfThePrimariesHandOverAtOnceButAlwaysOne) {
  for (const auto& [shards, atOnce] : {std::pair{1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 2}, {8, 3}}) {
    Scene scene = Scene::ofPrimaries(shards, 2);
    for (const MemberName& primary : scene.survey.quorums[0].voters) scene.ask(primary);
    EXPECT_EQ(scene.ledger.entries.size(), atOnce) << shards << " shards";
  }
}

TEST(Quorums, NoElectionIsCalledThatCannotBeWon) {
  Scene scene = Scene::ofPrimaries(2, 2);
  scene.crash("b0");
  EXPECT_THAT(scene.judge("a0"), IsRefused(Rule::Quorum));
}

// Rule 4: a leader hands over first.

TEST(HandOvers, TheHeirIsInSyncElectableAndOutsideTheLedger) {
  Scene scene = Scene::ofPrimaries(1, 5);
  scene.budget.limit = {MinAvailable, 1};
  scene.ask("a1");
  scene.lag("a2");
  scene.cutOff("a3");
  EXPECT_THAT(scene.judge("a0"), HandsOverTo("a4"));
}

TEST(HandOvers, AnHeirWhoseNodeStaysIsPreferredButNotRequired) {
  Scene scene = Scene::ofPrimaries(1, 3);
  scene.member("a1").nodeLeaving = true;
  EXPECT_THAT(scene.judge("a0"), HandsOverTo("a2"));
  scene.cutOff("a2");
  EXPECT_THAT(scene.judge("a0"), HandsOverTo("a1"));
}

TEST(HandOvers, NoSecondHeirIsChosenWhileTheFirstMayStillBePromoted) {
  Scene scene = Scene::ofPrimaries(1, 3);
  ASSERT_THAT(scene.ask("a0"), HandsOverTo("a1"));
  scene.cutOff("a1");
  EXPECT_THAT(scene.judge("a0"), IsRefused(Rule::NoSuccessor));
}

TEST(HandOvers, AMemberHandsOverEveryShardThatItLeads) {
  Scene scene = Scene::ofPool(3);
  scene.addShard("a", {"n0", "n1"});
  scene.addShard("b", {"n1", "n0"});
  scene.addShard("c", {"n0", "n2"});
  EXPECT_EQ(std::get<HandOver>(scene.judge("n0")).targets(), (Names{"n1", "n2"}));
}

// Rule 5: destroying needs proof.

TEST(Destruction, StorageDecidesWhetherAnEvictionDestroys) {
  Scene scene = Scene::ofPrimaries(3, 1);
  scene.budget.allowDowntime = true;
  EXPECT_THAT(scene.judge("a0"), IsAllowedWithDowntime());
  scene.makeEphemeral();
  EXPECT_THAT(scene.judge("a0"), NeedsACopy());
}

TEST(Destruction, AMemberThatNewDataCanReachIsFencedFirst) {
  Scene scene = Scene::ofPool(2);
  scene.addShard("a", {"n0", "n1"});
  scene.member("n1").unfenced = true;
  EXPECT_THAT(scene.judge("n1"), IsAllowed());
  scene.makeEphemeral();
  EXPECT_THAT(scene.judge("n1"), NeedsACopy());
}

TEST(Destruction, AServerThatRunsWithoutItsShardMayRestartButNotBeDestroyed) {
  Scene scene = Scene::ofPool(1);
  Shard& shard = scene.addShard("a", {"n0"});
  shard.copies[0].sync = Sync::Down;
  shard.unsettled = "has no leader";
  EXPECT_THAT(scene.judge("n0", Cause::Roll), IsAllowed());
  EXPECT_THAT(scene.judge("n0", Cause::Retire), IsRefused(Rule::LastCopy));
}

TEST(Destruction, OneCopyIsReleasedByTheRulesOfItsShardAlone) {
  Scene scene = Scene::ofPool(2);
  scene.addShard("sole", {"n1"});
  Shard& shard = scene.addShard("a", {"n0", "n1"});
  const auto release = [&](const char* name) {
    return judgeRelease(scene.survey, scene.ledger, scene.budget, shard, name);
  };
  EXPECT_THAT(release("n1"), IsAllowed());
  EXPECT_THAT(release("n0"), HandsOverTo("n1"));
  scene.stop("n0");
  EXPECT_THAT(release("n1"), IsRefused(Rule::LastCopy));
}

TEST(Destruction, AMemberThatCannotBeAskedMayHoldAnything) {
  Scene scene = Scene::ofPool(2);
  scene.crash("n0");
  std::get<Unknown>(scene.member("n0").sighting).accountedFor = false;
  EXPECT_THAT(scene.judge("n0", Cause::Retire), IsRefused(Rule::Unproven));
  EXPECT_THAT(scene.judge("n1", Cause::Retire), IsAllowed());
}

TEST(Destruction, TheRecordThatAMemberNeverJoinedIsProof) {
  Scene scene = Scene::ofPool(1);
  scene.member("n0").sighting = Unknown{"does not answer"};
  scene.member("n0").admitted = false;
  EXPECT_THAT(scene.judge("n0", Cause::Retire), IsAllowed());
}

TEST(Destruction, GivingDataUpWaivesTheProofForThatMemberAlone) {
  Scene scene = Scene::ofPrimaries(1, 2);
  scene.crash("a0");
  scene.crash("a1");
  scene.member("a0").expendable = true;
  EXPECT_THAT(scene.judge("a0", Cause::Retire), IsAllowed());
  EXPECT_THAT(scene.judge("a1", Cause::Retire), IsRefused(Rule::LastCopy));
}

// Rule 6: where there is no room, make some, or say what goes down.

TEST(NoRoom, ABudgetOfZeroAddsACopyFirst) {
  Scene scene = Scene::ofPrimaries(1, 2);
  scene.budget.limit = {MaxUnavailable, 0};
  EXPECT_THAT(scene.judge("a1"), NeedsACopy());
  scene.addCopyOf("a1", "a2");
  EXPECT_THAT(scene.judge("a1"), IsAllowed());
}

TEST(NoRoom, WhatCannotBeCopiedRestartsWithDowntimeAndIsNeverDestroyed) {
  Scene scene = Scene::ofPool(1);
  scene.addShard("a", {"n0"}).replicable = false;
  EXPECT_THAT(scene.judge("n0", Cause::Roll), IsAllowedWithDowntime());
  EXPECT_THAT(scene.judge("n0", Cause::Retire), IsRefused(Rule::LastCopy));
}

TEST(NoRoom, AQuorumOfTwoRestartsOneAtATimeWithDowntime) {
  Scene scene;
  scene.addQuorum("the keepers", Quorum::Kind::Fixed, 2);
  EXPECT_THAT(scene.ask("k0"), IsAllowedWithDowntime());
  EXPECT_THAT(scene.ask("k1"), IsRefused(Rule::Quorum));
}

TEST(NoRoom, AllowDowntimeDoesNotCoverAShardWhoseOtherCopyIsMerelyAway) {
  Scene scene = Scene::ofPrimaries(3, 2);
  scene.budget.allowDowntime = true;
  scene.lag("a1");
  EXPECT_THAT(scene.judge("a0"), IsRefused(Rule::LastCopy));
}

// Rule 7: what is down already may be restarted.

TEST(AlreadyDown, ACrashedMemberMayRestartThoughNothingElseIsUp) {
  Scene scene = Scene::ofPrimaries(1, 2);
  scene.crash("a0");
  scene.crash("a1");
  EXPECT_THAT(scene.ask("a0", Cause::Roll), IsAllowed());
  EXPECT_THAT(scene.ask("a1", Cause::Roll), IsAllowed());
}

TEST(AlreadyDown, KubernetesAndThePeersMustBothSaySo) {
  Scene scene = Scene::ofPrimaries(1, 2);
  scene.crash("a1");
  scene.silence("a0");
  scene.member("a0").presence = Presence::Unready;
  EXPECT_THAT(scene.judge("a0"), IsRefused(Rule::LastCopy));
  scene.crash("a0");
  scene.member("a0").presence = Presence::Ready;
  EXPECT_THAT(scene.judge("a0"), IsRefused(Rule::LastCopy));
}

TEST(AlreadyDown, ThatIsNoLicenceToDestroy) {
  Scene scene = Scene::ofPrimaries(1, 2);
  scene.makeEphemeral();
  scene.crash("a0");
  scene.lag("a1");
  EXPECT_THAT(scene.judge("a0"), IsRefused(Rule::LastCopy));
}

}  // namespace
}  // namespace sw::safety
