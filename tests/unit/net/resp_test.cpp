#include <csignal>

#include "net/resp_client.hpp"
#include "net/resp_codec.hpp"
#include "support/loopback.hpp"

namespace sw::net {
namespace {

struct Resp : testing::Loopback {
  RespServer scripted(std::deque<std::string> answers) {
    return {.ip = host, .port = serve(std::move(answers), false)};
  }

  Result<std::vector<Reply>> ping(const RespServer& server, Duration timeout = 5s) {
    return run(client->send(server, {{"PING"}}, timeout));
  }

  std::unique_ptr<RespClient> client = makeRespClient(loop);
};

TEST_F(Resp, APipelineGetsOneReplyForEachCommand) {
  const auto server = scripted({"*3\r\n:7\r\n$-1\r\n*1\r\n$2\r\nhi\r\n-ERR no\r\n"});
  const auto replies = run(client->send(server, {{"A", "b c"}, {"D"}}, 5s)).value();
  EXPECT_EQ(heard, std::vector<std::string>{"*2\r\n$1\r\nA\r\n$3\r\nb c\r\n*1\r\n$1\r\nD\r\n"});
  ASSERT_EQ(replies.size(), 2);
  EXPECT_EQ(replies[0].items.at(0).text, "7");
  EXPECT_EQ(replies[0].items.at(1).kind, Reply::Kind::Nil);
  EXPECT_EQ(replies[0].items.at(2).items.at(0).text, "hi");
  EXPECT_EQ(replies[1].kind, Reply::Kind::Error);
}

TEST_F(Resp, AConnectionLogsInOnceAndIsKept) {
  const RespServer server{host, serve({"+OK\r\n", "+PONG\r\n", "+PONG\r\n"}, true), "me", "secret", tls};
  EXPECT_EQ(ping(server).value().at(0).text, "PONG");
  EXPECT_TRUE(ping(server));
  EXPECT_EQ(heard.at(0), encode({{"AUTH", "me", "secret"}}));
  EXPECT_EQ(connections, 1);
}

TEST_F(Resp, AFailedLoginSendsNoCommandAndQuotesNoPassword) {
  auto server = scripted({"-ERR unknown command 'AUTH', with args beginning with: 'secret'\r\n", "+PONG\r\n"});
  server.password = "secret";
  const auto replies = ping(server);
  ASSERT_TRUE(failedWith(replies, Error::Kind::Rejected));
  EXPECT_FALSE(replies.error().message.contains("secret"));
  EXPECT_EQ(heard.size(), 1);
}

TEST_F(Resp, AKeptConnectionThatThePeerClosedIsReplaced) {
  const auto server = scripted({"+PONG\r\n", hangUp, "+PONG\r\n"});
  EXPECT_TRUE(ping(server));
  EXPECT_TRUE(ping(server));
  EXPECT_EQ(connections, 2);
}

TEST_F(Resp, ACommandIsNeverSentTwice) {
  const auto server = scripted({"+PONG\r\n"});
  EXPECT_TRUE(ping(server));
  script = {hangUp, "+PONG\r\n"};
  EXPECT_TRUE(failedWith(ping(server), Error::Kind::Closed));
  EXPECT_EQ(heard.size(), 2);
}

TEST_F(Resp, AClosedPortIsRefusedAndSilenceIsATimeout) {
  EXPECT_TRUE(failedWith(ping({.ip = host, .port = closedPort()}), Error::Kind::Refused));
  EXPECT_TRUE(failedWith(ping(scripted({}), 20ms), Error::Kind::Timeout));
}

TEST_F(Resp, DestroyingACallClosesItsConnection) {
  {
    auto call = client->send(scripted({}), {{"PING"}}, 1min);
    call.start();
    while (heard.empty()) runFor(1ms);
  }
  runFor(50ms);
  EXPECT_EQ(closedByClient, 1);
}

TEST(ReplyParser, AcceptsAReplyOneByteAtATime) {
  ReplyParser parser;
  for (const char byte : std::string_view("*2\r\n*1\r\n+a\r\n$1\r\nb\r\n")) {
    EXPECT_EQ(parser.complete(), 0);
    ASSERT_TRUE(parser.feed({&byte, 1}));
  }
  EXPECT_EQ(parser.complete(), 1);
  EXPECT_EQ(std::move(parser).take().at(0).items.at(1).text, "b");
}

TEST(ReplyParser, RejectsWhatIsMalformedTooDeepOrTooLarge) {
  const auto repeat = [](std::string_view part, int times) {
    std::string whole;
    while (times-- > 0) whole += part;
    return whole;
  };
  EXPECT_FALSE(ReplyParser().feed("HTTP/1.1 400 Bad Request\r\n"));
  EXPECT_FALSE(ReplyParser().feed(repeat("*1\r\n", 20)));
  EXPECT_FALSE(ReplyParser().feed("*2000000000\r\n" + repeat(":1\r\n", 600'000)));
  EXPECT_FALSE(ReplyParser().feed("$2000000000\r\n" + std::string(17 << 20, 'x')));
}

TEST(Loop, ATimerThatIsAlreadyDueCanStillBeCancelled) {
  Loop loop;
  bool fired = false;
  Clock::Timer second;
  const auto first = loop.after(0ms, [&] { second.reset(); });
  second = loop.after(0ms, [&] { fired = true; });
  loop.run(loop.sleep(5ms));
  EXPECT_FALSE(fired);
}

TEST(Loop, SigtermEndsTheWaitInsteadOfTheProcess) {
  Loop loop;
  bool raised = false;
  const auto timer = loop.after(5ms, [&] { raised = std::raise(SIGTERM) == 0; });
  loop.run(loop.terminationSignal());
  EXPECT_TRUE(raised);
}

}  // namespace
}  // namespace sw::net
