#include <gtest/gtest.h>

#include "engines/clickhouse/move.hpp"
#include "engines/clickhouse/xml.hpp"

namespace sw::clickhouse {
namespace {

TEST(Names, StayOneName) {
  EXPECT_EQ((TableName{"a.b", "c` d\\"}.sql()), "`a.b`.`c\\` d\\\\`");
  EXPECT_EQ((TableName{"it's", "t"}.filter()), "database = 'it\\'s' AND table = 't'");
}

TEST(Xml, KeepsTextAsTextAndRepeatsLists) {
  const Json settings = parseJson(R"({"a.b": "<x> & y", "node": [{"@replace": "\"1\"", "port": 1}, true]})").value();
  EXPECT_TRUE(
      toXml(settings.as_object())
          .ends_with(
              R"(<clickhouse><a.b>&lt;x&gt; &amp; y</a.b><node replace="&quot;1&quot;"><port>1</port></node><node>true</node></clickhouse>)"));
}

TEST(Xml, AKeyThatWouldBeMarkupIsFound) {
  EXPECT_EQ(unfitName(parseJson(R"({"fine": [{"a><b": 1}]})").value()), "a><b");
  EXPECT_EQ(unfitName(parseJson(R"({"fine": {"@from_env": "X"}})").value()), std::nullopt);
}

TEST(Staging, KeepsAllOfTheEngineButItsPathAndReplica) {
  EXPECT_EQ(engineAt(R"(ReplicatedReplacingMergeTree('/it\'s/{shard}', '{replica}', v) ORDER BY (id, 'x'))", "/new"),
            "ReplicatedReplacingMergeTree('/new', 'staging', v) ORDER BY (id, 'x')");
  EXPECT_EQ(engineAt("MergeTree PARTITION BY f('a') ORDER BY g('b')", "/new"), std::nullopt);
  EXPECT_EQ(engineAt("ReplicatedMergeTree('/cut", "/new"), std::nullopt);
}

}  // namespace
}  // namespace sw::clickhouse
