// Both engines, on what real servers answered. When a survey asks something new, run tests/data/record_valkey.py.
#include <gmock/gmock.h>

#include <regex>

#include "base/file.hpp"
#include "unit/valkey/replay.hpp"

namespace sw::valkey {
namespace {

using safety::Cause;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr auto n0 = "cache-valkey-n0";
constexpr auto n1 = "cache-valkey-n1";

std::string transcript(const std::string& scene) { return readFile(TEST_DATA "/valkey/" + scene + ".txt").value(); }
Recording recorded(const std::string& scene) { return parseRecording(transcript(scene)); }

Recording edited(const std::string& scene, const std::string& pattern, const std::string& replacement) {
  return parseRecording(std::regex_replace(transcript(scene), std::regex(pattern), replacement));
}

auto stallsOn(const std::string& reason) { return ElementsAre(Field(&reconcile::Stall::reason, reason)); }

void expectAtRest(Replay& replay) {
  const reconcile::Plan plan = replay.tend();
  for (const auto& [name, member] : replay.world.survey.members) {
    EXPECT_EQ(replay.world.survey.ailment(name), std::nullopt);
  }
  EXPECT_EQ(replay.world.findings->outage, std::nullopt);
  EXPECT_THAT(replay.orders(plan), IsEmpty());
  EXPECT_THAT(plan.waits, IsEmpty());
}

void expectNoServerMayBeDestroyed(Replay& replay) {
  for (const api::Member& member : replay.world.cluster.status.members) {
    if (member.pool != "valkey") continue;
    EXPECT_TRUE(std::holds_alternative<safety::Refuse>(replay.judge(member.name, Cause::Retire))) << member.name;
  }
}

TEST(Cluster, AHealthyOneIsInSyncAndIsToldNothing) {
  Replay replay(recorded("cluster-three-shards"), 3);
  expectAtRest(replay);
  EXPECT_THAT(replay.survey().quorums.at(0).voters, ElementsAre(n0, "cache-valkey-n2", "cache-valkey-n4"));
  EXPECT_EQ(replay.world.findings->members.at(n1).role, "replica");
  EXPECT_EQ(explain(replay.judge(n0)), "shard 0 is being handed over to cache-valkey-n1");
}

TEST(Cluster, AReplicaThatIsSyncingDoesNotCount) {
  Replay replay(recorded("cluster-replica-syncing"), 1);
  EXPECT_EQ(explain(replay.judge(n0)), "shard 0 would have no copy in sync: cache-valkey-n1 is still syncing");
}

TEST(Cluster, AConnectedReplicaThatStaysBehindDoesNotCount) {
  Replay replay(edited("cluster-one-shard", "slave_repl_offset:\\d+", "slave_repl_offset:1"), 1);
  EXPECT_EQ(replay.survey().ailment(n1), "cache-valkey-n1 is behind cache-valkey-n0");
}

TEST(Cluster, ItIsNotReadyUntilThePeersKnowWhomAReplicaFollows) {
  Replay replay(edited("cluster-three-shards", "(n1.cache-members.db.svc) slave \\w+", "$1 master -"), 3);
  EXPECT_THAT(explain(replay.judge(n0)), HasSubstr("shard 0 cannot change leader"));
  EXPECT_THAT(replay.tend().waits, ElementsAre("cache-valkey-n1 could not be elected yet"));
}

TEST(Cluster, ReplicasWithEachOthersOldAddressesAreIntroducedBeforeAnyIsPromoted) {
  Replay replay(recorded("cluster-stale-addresses"), 3);
  EXPECT_TRUE(replay.survey().healthy(n1));
  EXPECT_THAT(explain(replay.judge(n0)), HasSubstr("cache-valkey-n1 does not yet reach all of its peers"));
  EXPECT_THAT(replay.orders(), ElementsAre("cache-valkey-n1: CLUSTER MEET 127.0.3.13 6379",
                                           "cache-valkey-n1: CLUSTER MEET 127.0.3.15 6379",
                                           "cache-valkey-n3: CLUSTER MEET 127.0.3.15 6379"));
}

TEST(Cluster, AnotherServerAtAMembersAddressIsNeitherBelievedNorTold) {
  Replay replay(recorded("cluster-one-shard"), 1);
  replay.recording[n1].replies = recorded("cluster-new")[n0].replies;
  EXPECT_EQ(replay.survey().ailment(n1), "cache-valkey-n1 is not the server that answers at its address");
  EXPECT_THAT(replay.orders(), IsEmpty());
}

TEST(Cluster, BothEndsOfASlotMoveStay) {
  Replay replay(recorded("cluster-moving-slots"), 2);
  EXPECT_EQ(explain(replay.judge(n0)), "shard 0 is moving slots");
  EXPECT_EQ(explain(replay.judge(n1)), "shard 1 is moving slots");
  EXPECT_THAT(replay.orders(), IsEmpty());
}

TEST(Cluster, ShrinkingMovesNoSlotWhileACopyLags) {
  Replay replay(edited("cluster-three-shards", "slave_repl_offset:\\d+", "slave_repl_offset:1"), 3);
  replay.world.cluster.rawSpec.at("shards") = 2;
  EXPECT_THAT(replay.orders(), IsEmpty());
  replay.recording = recorded("cluster-three-shards");
  EXPECT_THAT(replay.orders(), ElementsAre(HasSubstr("cache-valkey-n4: CLUSTER MIGRATESLOTS")));
}

TEST(Founding, BlankServersGetTheSlotsOnceAllHaveAnswered) {
  Replay replay(recorded("cluster-new"), 2);
  replay.world.cluster.status.founded = false;
  EXPECT_THAT(replay.orders(), ::testing::IsSupersetOf({"cache-valkey-n0: CLUSTER ADDSLOTSRANGE 0 8191",
                                                        "cache-valkey-n1: CLUSTER ADDSLOTSRANGE 8192 16383"}));
}

TEST(Founding, ASilentMemberMayHoldTheSlots) {
  Replay replay(recorded("cluster-new"), 1);
  replay.world.cluster.status.founded = false;
  replay.silence(n1);
  EXPECT_THAT(replay.orders(), Each(Not(HasSubstr("ADDSLOTS"))));
}

TEST(Founding, ItHappensOnlyOnce) {
  Replay replay(recorded("cluster-new"), 1);
  EXPECT_THAT(replay.orders(), Each(Not(HasSubstr("ADDSLOTS"))));
  EXPECT_THAT(replay.tend().stalls, stallsOn("DataUnavailable"));
}

TEST(Takeover, ABlankServerInPlaceOfThePrimaryFeedsNobodyAndIsSucceeded) {
  Replay replay(recorded("cluster-primary-blank"), 1);
  expectNoServerMayBeDestroyed(replay);
  const std::vector<std::string> orders = replay.orders();
  EXPECT_THAT(orders, Contains("cache-valkey-n1: CLUSTER FAILOVER TAKEOVER"));
  EXPECT_THAT(orders, Each(Not(::testing::ContainsRegex("ADDSLOTS|REPLICATE|FORGET|replication on"))));
}

TEST(Takeover, APrimaryThatOnlyTheOperatorCannotReachIsLeftAlone) {
  Replay replay(recorded("cluster-one-shard"), 1);
  replay.makeEphemeral();
  replay.loseNodeOf(n0);
  EXPECT_THAT(replay.orders(), IsEmpty());
}

TEST(Takeover, AStoppedPrimaryWithAVolumeGetsTheNodeTimeoutToReturn) {
  EXPECT_THAT(Replay(recorded("cluster-primary-just-gone"), 1).orders(), IsEmpty());
  EXPECT_THAT(Replay(recorded("cluster-primary-long-gone"), 1).orders(),
              ElementsAre("cache-valkey-n1: CLUSTER FAILOVER TAKEOVER"));
}

TEST(Takeover, AStoppedPrimaryWithoutAVolumeIsNotWaitedFor) {
  Replay replay(recorded("cluster-primary-just-gone"), 1);
  replay.makeEphemeral();
  EXPECT_THAT(replay.orders(), ElementsAre("cache-valkey-n1: CLUSTER FAILOVER TAKEOVER"));
}

TEST(Takeover, ASilentPrimaryMustHaveBeenCutOffLongEnoughToFenceItself) {
  Replay early(recorded("cluster-primary-just-gone"), 1);
  early.makeEphemeral();
  early.loseNodeOf(n0);
  EXPECT_THAT(early.orders(), IsEmpty());

  Replay late(recorded("cluster-primary-long-gone"), 1);
  late.silence(n0);
  EXPECT_THAT(late.orders(), IsEmpty()) << "Kubernetes still hears from its node";
  late.loseNodeOf(n0);
  EXPECT_THAT(late.orders(), ElementsAre("cache-valkey-n1: CLUSTER FAILOVER TAKEOVER"));
}

TEST(Takeover, AReplicaThatNeverSyncedSucceedsOnlyOnceTheDataIsGivenUp) {
  Replay replay(recorded("cluster-replica-syncing"), 1);
  replay.loseNodeOf(n0);
  EXPECT_THAT(replay.orders(), IsEmpty());
  EXPECT_THAT(replay.tend().stalls, stallsOn("DataUnavailable"));
  replay.world.cluster.lossAccepted = {n0};
  EXPECT_THAT(replay.orders(), ElementsAre("cache-valkey-n1: CLUSTER FAILOVER TAKEOVER"));
}

TEST(Takeover, AReplicaWhoseLinkBrokeLongBeforeIsNotPromoted) {
  for (const std::string seconds : {"600", "9223372036854775807"}) {
    Replay replay(edited("cluster-primary-long-gone", "down_since_seconds:\\d+", "down_since_seconds:" + seconds), 1);
    EXPECT_THAT(replay.orders(), IsEmpty()) << seconds;
  }
}

TEST(Sentinels, AHealthyEnsembleIsInSyncAndIsToldNothing) {
  Replay replay(recorded("sentinel-healthy"), 1);
  expectAtRest(replay);
  EXPECT_EQ(explain(replay.judge(n0)), "shard 0 is being handed over to cache-valkey-n1");
}

TEST(Sentinels, ThePrimaryIsWhoeverTheyElected) {
  Replay replay(recorded("sentinel-failed-over"), 1);
  expectAtRest(replay);
  EXPECT_TRUE(replay.survey().leads(n1));
  EXPECT_EQ(explain(replay.judge(n0)), "it may go");
}

TEST(Sentinels, TheOldPrimaryStaysWhileOneOfThemStillNamesIt) {
  Replay replay(recorded("sentinel-failed-over"), 1);
  replay.recording["cache-sentinel-n0"] = recorded("sentinel-healthy")["cache-sentinel-n0"];
  EXPECT_EQ(explain(replay.judge(n0)), "shard 0 is waiting for the sentinels to agree on its primary");
  EXPECT_THAT(replay.orders(), IsEmpty());
}

TEST(Sentinels, ANewEnsembleGetsAPrimaryOnceAllHaveAnswered) {
  Replay replay(recorded("sentinel-new"), 1);
  replay.world.cluster.status.founded = false;
  EXPECT_THAT(replay.orders(), Contains(HasSubstr("REPLICAOF NO ONE")).Times(1));
  replay.silence(n1);
  EXPECT_THAT(replay.orders(), Each(Not(HasSubstr("REPLICAOF"))));
}

TEST(Sentinels, APrimaryThatCameBackBlankIsLeftForThemToReplace) {
  Replay replay(recorded("sentinel-primary-blank"), 1);
  expectNoServerMayBeDestroyed(replay);
  EXPECT_THAT(replay.orders(), IsEmpty());
  EXPECT_THAT(replay.tend().waits, Contains("the sentinels are to elect a successor to cache-valkey-n1"));
}

struct EitherKind : ::testing::TestWithParam<const char*> {
  // Not even when the status has forgotten that the cluster was founded.
  static void expectNothingIsTouched(Replay& replay) {
    replay.world.cluster.status.founded = false;
    replay.makeEphemeral();
    expectNoServerMayBeDestroyed(replay);
    EXPECT_NE(replay.world.findings->outage, std::nullopt);
    const reconcile::Plan plan = makePlan(replay.world, {});
    EXPECT_THAT(replay.orders(plan), IsEmpty());
    for (const reconcile::Action& action : plan.actions) {
      const auto* request = std::get_if<kube::Request>(&action.work);
      EXPECT_TRUE(request != nullptr && request->verb != kube::Verb::Delete) << action.name;
    }
  }
};

TEST_P(EitherKind, WhenNobodyAnswersNothingIsDestroyedOrFounded) {
  Replay replay(recorded(GetParam()), 1);
  replay.recording.clear();
  expectNothingIsTouched(replay);
}

TEST_P(EitherKind, AnErrorIsNotAnEmptyServer) {
  Replay replay(recorded(GetParam()), 1);
  for (auto& [name, answers] : replay.recording) {
    for (auto& [command, reply] : answers.replies) reply = {net::Reply::Kind::Error, "BUSY running a script"};
  }
  expectNothingIsTouched(replay);
}

INSTANTIATE_TEST_SUITE_P(Valkey, EitherKind, ::testing::Values("cluster-one-shard", "sentinel-healthy"));

TEST(Forgetting, AFailingPeerWithoutANameMayBeASilentMember) {
  Replay replay(edited("cluster-three-shards", ",cache-valkey-n3.cache-members.db.svc slave ", " slave,fail "), 3);
  replay.silence("cache-valkey-n3");
  EXPECT_THAT(replay.orders(), Each(Not(HasSubstr("FORGET"))));
}

// The recorded primary never steps down, so the first election does not end.
TEST(ClusterHandover, HoldsNoElectionBesideAnother) {
  Replay replay(recorded("cluster-three-shards"), 3);
  reconcile::Plan plan = replay.tend();
  const reconcile::Findings& findings = *replay.world.findings;
  plan.order("handing over shard 0", [&] { return findings.handOver(n0, {"0", n1}); });
  plan.order("handing over shard 1", [&] { return findings.handOver("cache-valkey-n2", {"1", "cache-valkey-n3"}); });
  EXPECT_THAT(replay.orders(plan), Contains(HasSubstr("CLUSTER FAILOVER")).Times(1));
}

// With the heir's priority as the sentinels have it once it has been raised.
bool failsOver(const std::string& pattern = "^$", const std::string& replacement = "") {
  const std::string favoured = std::regex_replace(transcript("sentinel-healthy"),
                                                  std::regex(R"("slave-priority", "100")"), R"("slave-priority", "1")");
  Replay replay(parseRecording(std::regex_replace(favoured, std::regex(pattern), replacement)), 1);
  reconcile::Plan plan = replay.tend();
  plan.order("handing over", [&] { return replay.world.findings->handOver(n0, {"0", n1}); });
  return std::ranges::any_of(replay.orders(plan), [](const std::string& order) { return order.contains("FAILOVER"); });
}

TEST(SentinelHandover, BeginsOnceTheSentinelFavoursTheHeir) { EXPECT_TRUE(failsOver()); }

TEST(SentinelHandover, WaitsWhileTheSentinelWouldPassOverTheHeir) {
  EXPECT_FALSE(failsOver(R"("flags", "slave")", R"("flags", "s_down,slave")"));
  EXPECT_FALSE(failsOver(R"("flags", "slave")", R"("flags", "slave,disconnected")"));
}

TEST(SentinelHandover, WaitsWhileThePrimaryHasADeadLinkToTheHeir) {
  EXPECT_FALSE(failsOver("connected_slaves:1(\\s+)slave0:(\\S+)", "connected_slaves:2$1slave0:$2$1slave1:$2"));
}

}  // namespace
}  // namespace sw::valkey
