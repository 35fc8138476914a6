#include "engines/qdrant/view.hpp"

#include <gtest/gtest.h>

#include "base/file.hpp"

namespace sw::qdrant {
namespace {

TEST(View, ReadsTheRealServersReplies) {
  const Json replies = parseJson(readFile(TEST_DATA "/qdrant/replies.json").value()).value();
  View view = View::parse(at(replies, "/cluster", "result")).value();
  view.addCollection("points", at(replies, "/collections/points/cluster", "result"));

  EXPECT_TRUE(view.votes && view.working && view.hosts.contains(view.leader.value()));
  EXPECT_TRUE(view.hosts.at(view.self).starts_with("vectors-qdrant-n"));
  ASSERT_EQ(view.shards.size(), 2);
  std::map<PeerId, std::string> holders;
  for (const auto& [id, layout] : view.shards) holders.insert(layout.states.begin(), layout.states.end());
  EXPECT_EQ(holders.size(), 2);
  EXPECT_EQ(holders.at(view.self), "Active");
}

TEST(View, KeepsEveryBitOfAPeerId) {
  const Json cluster = parseJson(R"({"status": "enabled", "peer_id": 18446744073709551613,
                                     "peers": {"18446744073709551613": {"uri": "http://a:6335/"}, "18446744073709551614": {"uri": "http://b:6335/"}}})")
                           .value();
  const View view = View::parse(cluster).value();
  EXPECT_EQ(view.self, PeerId{18446744073709551613U});
  EXPECT_EQ(view.hosts.at(view.self), "a");
  EXPECT_EQ(view.hosts.size(), 2);
}

TEST(View, APeerThatIsNotDistributedHasNone) { EXPECT_FALSE(View::parse(json::object{{"status", "disabled"}})); }

}  // namespace
}  // namespace sw::qdrant
