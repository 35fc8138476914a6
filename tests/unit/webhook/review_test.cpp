#include "webhook/review.hpp"

#include <gtest/gtest.h>

#include "base/json.hpp"

namespace sw::webhook {
namespace {

Result<Eviction> reviewWith(const std::string& moreFields) {
  return parseReview(R"({"request": {"uid": "r1", "namespace": "db", "name": "cache-valkey-n0", )" + moreFields + "}}");
}

TEST(AReview, NamesThePod) {
  const Eviction eviction = reviewWith(R"("dryRun": false, "object": {"deleteOptions": {"dryRun": []}})").value();
  EXPECT_EQ(eviction.reviewUid, "r1");
  EXPECT_EQ(eviction.ns, "db");
  EXPECT_EQ(eviction.pod, "cache-valkey-n0");
  EXPECT_FALSE(eviction.dryRun);
}

TEST(AReview, IsADryRunWhetherTheRequestOrTheEvictionSaysSo) {
  EXPECT_TRUE(reviewWith(R"("dryRun": true)").value().dryRun);
  EXPECT_TRUE(reviewWith(R"("dryRun": false, "object": {"deleteOptions": {"dryRun": ["All"]}})").value().dryRun);
}

TEST(AReview, ThatIsMalformedIsAnError) {
  for (const char* body :
       {"", "[]", R"({"request": 1})", R"({"request": {"uid": "r1", "namespace": "db", "name": 7}})"}) {
    EXPECT_FALSE(parseReview(body)) << body;
  }
  EXPECT_FALSE(parseReview(std::string(1 << 20, '[')));
}

TEST(AReply, AdmitsWhatHasNoObjection) {
  EXPECT_EQ(parseJson(reviewReply({"r1"}, std::nullopt)).value(), parseJson(R"({
    "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": {"uid": "r1", "allowed": true}})")
                                                                      .value());
}

TEST(AReply, RefusesWithTheCodeThatDrainsRetryOn) {
  const Json reply = parseJson(reviewReply({"r1"}, "shard 2 is moving slots")).value();
  EXPECT_EQ(at(reply, "response", "allowed"), false);
  EXPECT_EQ(number(reply, "response", "status", "code"), 429);
  EXPECT_EQ(text(reply, "response", "status", "message"), "shard 2 is moving slots");
}

}  // namespace
}  // namespace sw::webhook
