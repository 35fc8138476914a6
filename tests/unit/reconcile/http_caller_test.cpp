#include "reconcile/http_caller.hpp"

#include <gtest/gtest.h>

namespace sw::reconcile {
namespace {

Result<Json> read(int status, std::string body) {
  return jsonOf(net::HttpMessage{.status = status, .body = std::move(body)}, "/error/msg");
}

TEST(EngineReply, ItsBodyIsJson) { EXPECT_EQ(read(200, R"({"size": 3})"), (Json{{"size", 3}})); }

TEST(EngineReply, HtmlAndComplaintsAreErrorsEvenWithStatus200) {
  for (const char* body : {"<h2>No leader</h2>", R"({"error": {"msg": ["x"]}})", R"({"size": 3)", ""})
    EXPECT_FALSE(read(200, body)) << body;
}

TEST(EngineReply, AnErrorQuotesTheEngineBriefly) {
  EXPECT_EQ(read(400, R"({"error": {"msg": "no such shard"}})").error().message, "answers 400 no such shard");
  EXPECT_EQ(read(401, "<html>").error().message, "answers 401 Unauthorized");
  EXPECT_LT(read(500, R"({"error": {"msg": ")" + std::string(9000, 'x') + R"("}})").error().message.size(), 400);
  EXPECT_TRUE(failedWith(read(404, "{}"), Error::Kind::NotFound));
}

}  // namespace
}  // namespace sw::reconcile
