#include "engines/solr/state.hpp"

#include <gtest/gtest.h>

#include "engines/solr/security.hpp"
#include "engines/zookeeper/ensemble.hpp"

namespace sw::solr {
namespace {

constexpr auto books =
    R"({"a.b": {"nrtReplicas": "2", "tlogReplicas": 1, "shards": {"shard1": {"state": "active", "replicas": {
  "core_node1": {"core": "one", "node_name": "x:8983_solr", "type": "NRT", "state": "active", "leader": "true"},
  "core_node2": {"core": "two", "node_name": "y:9000_solr", "type": "NRT", "state": "down"}}}}}})";

TEST(State, AnActiveReplicaWithALowerTermThanAnotherIsBehind) {
  Slice slice = parseCollection("a.b", books, {}).value().at(0);
  const auto behind = [&](std::string_view terms) {
    applyTerms(slice, terms);
    return std::pair(slice.replicas.at(0).behind, slice.replicas.at(1).behind);
  };
  EXPECT_EQ(behind(R"({"core_node1": 4, "core_node2": 5})"), std::pair(true, false));
  EXPECT_EQ(behind(R"({"core_node1": 5, "core_node2": 5, "deleted": 6})"), std::pair(false, false));
  EXPECT_EQ(behind(R"({"core_node1": 5, "core_node1_recovering": 0, "core_node2": 5})"), std::pair(true, false));
  EXPECT_EQ(behind(R"({"core_node1": 5})"), std::pair(false, false));
  EXPECT_EQ(behind(""), std::pair(false, false));
}

TEST(State, CountsAreNumbersOrStringsAndTheLeaderIsAString) {
  const Slice slice = parseCollection("a.b", books, {}).value().at(0);
  EXPECT_EQ(slice.leadable, 3);
  EXPECT_TRUE(slice.replicas.at(0).leader);
  EXPECT_FALSE(slice.replicas.at(1).leader);
  EXPECT_EQ(slice.replicas.at(1).node, "y:9000_solr");
}

TEST(State, TheLatestEntryOfAReplicaOverrulesTheDocument) {
  const Slice slice = parseCollection("a.b", books, {"core_node2:10:A:L", "core_node2:9:R"}).value().at(0);
  EXPECT_EQ(slice.replicas.at(0).state, "down");
  EXPECT_FALSE(slice.replicas.at(0).leader);
  EXPECT_EQ(slice.replicas.at(1).state, "active");
  EXPECT_TRUE(slice.replicas.at(1).leader);
}

TEST(State, ACollectionThatCannotBeReadIsNotAnEmptyOne) {
  EXPECT_FALSE(parseCollection("a.b", "x\x9c compressed", {}));
  EXPECT_FALSE(parseCollection("other", books, {}));
}

TEST(Voters, AreKnownByTheirPods) {
  const StringMap voters =
      zookeeper::votersIn("server.4=s-zookeeper-n3.s-members.x.svc:2888:3888:participant;0.0.0.0:2181\nversion=3");
  ASSERT_EQ(voters.size(), 1);
  EXPECT_EQ(voters.begin()->first, "s-zookeeper-n3");
}

bool hasUser(const Json& security, std::string_view name) {
  return fields(security, "authentication", "credentials").contains(name);
}

TEST(Security, IsTheSameOnceItIsRight) {
  const Json first = securityFor({}, {"", {"one"}}, "internal");
  EXPECT_EQ(securityFor(first, {"", {"one"}}, "internal"), first);
  EXPECT_NE(securityFor(first, {"", {"two"}}, "internal"), first);
  EXPECT_FALSE(serialize(first).contains("internal"));
}

TEST(Security, KeepsOtherUsersAndAnEarlierNameOnlyWhileAskedTo) {
  Json security = securityFor({}, {"old", {"one"}}, "internal");
  security.at("authentication").at("credentials").as_object()["reader"] = "hash salt";
  security = securityFor(security, {"new", {"two", "one"}}, "internal");
  EXPECT_TRUE(hasUser(security, "old"));
  security = securityFor(security, {"new", {"two"}}, "internal");
  EXPECT_FALSE(hasUser(security, "old"));
  EXPECT_TRUE(hasUser(security, "reader"));
}

TEST(Security, StaysClosedToStrangersAndOpenToTheProbeWhateverWasEdited) {
  const Json edited{{"authentication", {{"class", "solr.BasicAuthPlugin"}, {"blockUnknown", true}}},
                    {"authorization", json::object{{"permissions", json::array{}}}}};
  const Json security = securityFor(edited, {"", {"one"}}, "internal");
  EXPECT_EQ(at(security, "authentication", "blockUnknown"), false);
  EXPECT_EQ(serialize(at(security, "authorization", "permissions")),
            R"([{"name":"health","role":null},{"name":"all","role":"admin"}])");
}

}  // namespace
}  // namespace sw::solr
