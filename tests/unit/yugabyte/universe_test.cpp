#include "engines/yugabyte/universe.hpp"

#include <gmock/gmock.h>

#include "engines/yugabyte/login.hpp"

namespace sw::yugabyte {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

// Written after the server's source. No real server has given them.
Universe::Replies replies() {
  return {
      *parseJson(R"({"masters": [
            {"instance_id": {"permanent_uuid": "u0"}, "role": "LEADER",
             "registration": {"private_rpc_addresses": [{"host": "db-master-n0.db-members.ns.svc", "port": 7100}]}},
            {"instance_id": {"permanent_uuid": "u1"}, "error": {"code": "NETWORK_ERROR"},
             "registration": {"private_rpc_addresses": [{"host": "db-master-n1.db-members.ns.svc", "port": 7100}]}},
            {"instance_id": {"permanent_uuid": "u2"}, "role": "LEARNER",
             "registration": {"private_rpc_addresses": [{"host": "db-master-n2.db-members.ns.svc", "port": 7100}]}}]})"),
      *parseJson(R"({"cluster_uuid": "c", "server_blacklist": {"hosts": [{"host": "a.b", "port": 9100}]}})"),
      *parseJson(R"({"": {"db-tserver-n0.db-members.ns.svc:9000": {"status": "ALIVE", "time_since_hb_sec": 41.5}}})"),
      *parseJson(R"({"underreplicated_tablets": [{"tablet_uuid": "t1"}]})"),
      *parseJson(R"({"keyspaces": [{"keyspace_id": "k", "keyspace_name": "system"}],
            "tables": [{"table_id": "peers", "keyspace_id": "k"}],
            "tablets": [{"tablet_id": "virtual", "table_id": "peers", "state": "RUNNING"},
                        {"tablet_id": "t2", "table_id": "mine", "state": "RUNNING"},
                        {"tablet_id": "t1", "table_id": "mine", "state": "RUNNING", "leader": "s0", "replicas": [
                          {"type": "VOTER", "server_uuid": "s0", "addr": "db-tserver-n0.db-members.ns.svc:9100"}]}]})")};
}

TEST(Universe, AMasterOutOfReachStillVotesAndALearnerDoesNotYet) {
  const auto votes = [](bool value) { return testing::Field(&Replica::votes, value); };
  EXPECT_THAT(Universe::parse(replies())->catalog.replicas, ElementsAre(votes(true), votes(true), votes(false)));
}

TEST(Universe, AUsersTabletWithoutReplicasIsKeptAndOneThatTheMastersServeIsNot) {
  const std::vector<Tablet> tablets = Universe::parse(replies())->tablets;
  ASSERT_THAT(tablets, ElementsAre(testing::Field(&Tablet::id, "t1"), testing::Field(&Tablet::id, "t2")));
  EXPECT_TRUE(tablets[0].underReplicated && tablets[0].replicas[0].leads);
  EXPECT_EQ(tablets[0].replicas[0].server, "db-tserver-n0");
}

TEST(Universe, AServerThatReadsAliveMayHaveLongBeenSilent) {
  const Tserver server = Universe::parse(replies())->tservers.at("db-tserver-n0");
  EXPECT_TRUE(server.alive && !server.heard);
}

TEST(Universe, AReplyThatLacksAKeyGivesNoUniverse) {
  using Replies = Universe::Replies;
  for (const auto part : {&Replies::masters, &Replies::config, &Replies::underReplicated, &Replies::entities}) {
    Replies lacking = replies();
    lacking.*part = json::object{};
    EXPECT_FALSE(Universe::parse(lacking));
  }
}

TEST(Placement, CopiesSpreadAsEvenlyAsTheZonesAllow) {
  EXPECT_THAT(Placement::over({{"a", 3}, {"b", 3}, {"c", 1}}, 5).least,
              ElementsAre(Pair("a", 2), Pair("b", 2), Pair("c", 1)));
  EXPECT_THAT(Placement::over({{"a", 1}, {"b", 2}}, 3).least, ElementsAre(Pair("a", 1), Pair("b", 2)));
  EXPECT_THAT(Placement::over({{"a", 1}, {"b", 1}}, 1).least, ElementsAre(Pair("a", 0), Pair("b", 0)));
}

TEST(Login, ANameAndAPasswordStayTextAndBothDefaultsAreReplaced) {
  const StringMap files = loginFiles({"a\"b", {"it's"}}, "inner");
  EXPECT_THAT(files.at("login.sql"), HasSubstr("ALTER ROLE \"a\"\"b\" LOGIN SUPERUSER PASSWORD 'it''s';"));
  EXPECT_THAT(files.at("login.sql"), HasSubstr("ALTER ROLE \"yugabyte\" LOGIN SUPERUSER PASSWORD 'inner';"));
  EXPECT_THAT(files.at("login.cql"), HasSubstr("ALTER ROLE \"cassandra\" WITH PASSWORD = 'inner';"));
}

}  // namespace
}  // namespace sw::yugabyte
