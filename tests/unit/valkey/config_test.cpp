#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <span>

extern "C" {
#include <hiredis/sds.h>
}

#include "base/crypto.hpp"
#include "engines/valkey/pod.hpp"
#include "engines/valkey/settings.hpp"
#include "engines/valkey/users.hpp"

namespace sw::valkey {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Words = std::vector<std::string>;

// hiredis ships the function that Valkey reads a line of its configuration with.
Words wordsOf(const std::string& line) {
  int count = 0;
  sds* split = sdssplitargs(line.c_str(), &count);
  Words words;
  for (sds word : std::span(split, count)) words.emplace_back(word, sdslen(word));
  sdsfreesplitres(split, count);
  return words;
}

bool survivesQuoting(const std::string& value) {
  const std::string line = asConfigLines({{"name", value}});
  return wordsOf(line) == Words{"name", value} && line.find('\n') == line.size() - 1 && !line.contains('$');
}

TEST(Quoting, AValueStaysOneValueThatKubernetesCannotExpand) {
  for (const char* value : {"", "60 1", R"(a "b" 'c' \x41\)", "x\nrequirepass y", "$(VALKEYCLI_AUTH)", "# é"}) {
    EXPECT_TRUE(survivesQuoting(value)) << value;
  }
}

RC_GTEST_PROP(Quoting, AnyValueSurvives, (const std::string& value)) { RC_ASSERT(survivesQuoting(value)); }

// What a server carries once it has been given the settings.
std::string stampAfter(const Config& config, const std::string& earlier = "{title} {listen-addr} {server-mode}") {
  const net::Command command = LiveSettings(config).command(earlier);
  return *std::next(std::ranges::find(command, stampSetting));
}

TEST(Settings, ThoseReadOnlyAtStartBelongToThePodAndTheRestAreSetLive) {
  const Config config{{"databases", {"4"}}, {"maxmemory", {"1gb"}}};
  EXPECT_EQ(startSettings(config), (StringMap{{"databases", "4"}}));
  EXPECT_THAT(LiveSettings(config).command(""),
              ElementsAre("CONFIG", "SET", "maxmemory", "1gb", stampSetting, ::testing::_));
}

TEST(Settings, AServerShowsWhetherItHasTheLatestValues) {
  const std::string stamp = stampAfter({{"maxmemory", {"1gb"}}});
  EXPECT_TRUE(LiveSettings({{"maxmemory", {"1gb"}}}).areApplied(stamp));
  EXPECT_FALSE(LiveSettings({{"maxmemory", {"2gb"}}}).areApplied(stamp));
}

TEST(Settings, RemovingOneTakesARestartOnceTheRestIsApplied) {
  const Config fewer{{"hz", {"20"}}};
  const std::string before = stampAfter({{"hz", {"20"}}, {"maxmemory", {"1gb"}}});
  EXPECT_FALSE(LiveSettings(fewer).leaveResidue(before));
  EXPECT_TRUE(LiveSettings(fewer).leaveResidue(stampAfter(fewer, before)));
  EXPECT_FALSE(LiveSettings(fewer).leaveResidue(stampAfter(fewer)));
}

TEST(Users, ANamedUserClosesTheDefaultOneAndNoPasswordIsWritten) {
  EXPECT_EQ(usersFile({"app", {"secret"}}),
            "user app #" + sha256Hex("secret") + " on ~* &* +@all\nuser default off ~* &* +@all\n");
}

TEST(Users, ARotationKeepsBothPasswordsAndThenChangesNothing) {
  const std::string oldHash = "#" + sha256Hex("old");
  const std::string newHash = "#" + sha256Hex("new");
  const reconcile::Login both{"", {"new", "old"}};
  EXPECT_THAT(userCommands(both, {"user default on sanitize-payload " + oldHash + " ~* &* +@all"}),
              ElementsAre(::testing::IsSupersetOf(Words{"SETUSER", "default", "resetpass", oldHash, newHash})));
  EXPECT_THAT(userCommands(both, {"user default on " + oldHash + " " + newHash + " ~* &* +@all"}), IsEmpty());
}

TEST(Users, OnlyDisabledAuthLetsClientsInWithoutAPassword) {
  EXPECT_THAT(usersFile({}), HasSubstr("nopass"));
  EXPECT_THAT(usersFile({"", {""}}), Not(HasSubstr("nopass")));
}

TEST(Users, ANameIsNeitherTheOperatorsNorMoreThanOneWord) {
  for (const char* name : {"shardwarden", "replication", "app nopass", "app\n"}) EXPECT_TRUE(objectionTo({name}));
  EXPECT_FALSE(objectionTo({"app@example.org"}));
}

// Running pods carry these strings, and a pod whose string differs is restarted. So if this test has to change,
// upgrading the operator restarts every database.
TEST(Inputs, AreTheSameInEveryRelease) {
  const api::Cluster cluster = api::Cluster::parse(*parseJson(R"({
    "metadata": {"name": "cache", "annotations": {"shardwarden.io/restartedAt": "monday"}},
    "spec": {
      "config": {"databases": 4, "maxmemory": "1gb"},
      "configFiles": [{"configMapName": "more", "path": "more.conf"}],
      "image": "mirror/valkey:9",
      "placement": {"topologyZoneKey": "rack"},
      "podDisruptionBudget": {"maxUnavailable": 2, "mode": "Shard"},
      "podTemplate": {"spec": {"priorityClassName": "high"}},
      "replicas": 2,
      "resources": {"limits": {"memory": "1Gi"}},
      "sentinel": {"replicas": 3, "resources": {"limits": {"cpu": 1}}},
      "storage": {"size": "20Gi"},
      "tls": {"secretName": "cert"},
      "version": "9.1.0"}})"));
  const SentinelSpec spec = SentinelSpec::of(cluster.rawSpec);
  const reconcile::Materials materials{.login = reconcile::Login{"app", {"secret"}}, .filesDigest = "f1"};

  EXPECT_EQ(serialize(poolOfServers(cluster, materials, spec.config).inputs),
            R"({"version":"9.1.0","image":"mirror/valkey:9","resources":{"limits":{"memory":"1Gi"}},)"
            R"("podTemplate":{"spec":{"priorityClassName":"high"}},"placement":{"topologyZoneKey":"rack"},)"
            R"("tls":{"secretName":"cert"},"configFiles":[{"configMapName":"more","path":"more.conf"}],)"
            R"("restartedAt":"monday","filesDigest":"f1","settings":{"databases":"4"},"username":"app"})");
  EXPECT_EQ(
      poolOfSentinels(cluster, materials, spec.sentinel).inputs,
      parseJson(
          R"({"version":"9.1.0","image":"mirror/valkey:9","placement":{"topologyZoneKey":"rack"},)"
          R"("tls":{"secretName":"cert"},"restartedAt":"monday","resources":{"limits":{"cpu":1}},"username":"app"})")
          .value());
}

TEST(Inputs, HoldNothingThatTheUserDidNotChoose) {
  const api::Cluster cluster =
      api::Cluster::parse(*parseJson(R"({"spec": {"version": "9.1.0", "resources": {}, "configFiles": []}})"));
  const reconcile::Materials materials{.login = reconcile::Login{"default", {"secret"}}};
  EXPECT_EQ(serialize(poolOfServers(cluster, materials, {}).inputs), R"({"version":"9.1.0"})");
}

}  // namespace
}  // namespace sw::valkey
