#include "net/http_client.hpp"
#include "net/http_server.hpp"
#include "net/openssl.hpp"
#include "support/loopback.hpp"

namespace sw::net {
namespace {

struct Https : testing::Loopback {
  Task<HttpResponse> handle(HttpRequest request) {
    mostAtOnce = std::max(mostAtOnce, ++handling);
    if (request.path == "/throw") throw std::runtime_error("broken");
    if (request.path == "/slow") co_await loop.sleep(200ms);
    if (request.path == "/hang") co_await loop.sleep(1h);
    --handling;
    co_return HttpResponse{.body = request.method + ' ' + request.path + ' ' + request.body};
  }

  Task<Result<HttpMessage>> post(std::string target, std::string body = "") {
    return client.send(
        {.method = "POST", .target = std::move(target), .contentType = "text/plain", .body = std::move(body)}, 10s);
  }

  Task<Result<HttpMessage>> inFlight(std::string target) {
    auto call = post(std::move(target));
    call.start();
    while (handling == 0) runFor(1ms);
    return call;
  }

  Result<HttpMessage> get(std::uint16_t port, ClientTls trust) {
    HttpsClient other(loop, host, port, std::move(trust));
    return run(other.send({.method = "GET", .target = "/"}, 5s));
  }

  Result<HttpMessage> stream(std::string answer, Duration idle) {
    HttpsClient other(loop, host, serve({std::move(answer)}, true), tls);
    return run(other.stream({.method = "GET", .target = "/"}, idle, [this](std::string_view line) -> Result<> {
      lines.emplace_back(line);
      return {};
    }));
  }

  const std::string chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
  int handling = 0;
  int mostAtOnce = 0;
  std::vector<std::string> lines;
  std::unique_ptr<HttpServer> server =
      HttpServer::listen(loop, host, 0, keys, std::bind_front(&Https::handle, this)).value();
  HttpsClient client{loop, host, server->port(), tls};
};

TEST_F(Https, AHandlerSeesThePathWithoutItsQueryAndTheWholeBody) {
  const std::string body(1 << 20, 'x');
  const auto response = run(post("/evict?timeout=30s", body)).value();
  EXPECT_EQ(response.status, 200);
  EXPECT_TRUE(response.body == "POST /evict " + body);
}

TEST_F(Https, ABodyOverTheLimitGets413) { EXPECT_EQ(run(post("/", std::string(8 << 20, 'x'))).value().status, 413); }

TEST_F(Https, AMalformedRequestGets400) { EXPECT_EQ(run(post("/not one target")).value().status, 400); }

TEST_F(Https, AHandlerThatThrowsGives500AndTheServerLivesOn) {
  EXPECT_EQ(run(post("/throw")).value().status, 500);
  EXPECT_EQ(run(post("/")).value().status, 200);
}

TEST_F(Https, RequestsRunConcurrentlyUpToTheClientsBound) {
  std::vector<Task<Result<HttpMessage>>> calls;
  while (calls.size() < 40) calls.push_back(post("/slow"));
  for (const auto& response : run(all(std::move(calls)))) EXPECT_EQ(response.value().status, 200);
  EXPECT_GT(mostAtOnce, 1);
  EXPECT_LE(mostAtOnce, HttpsClient::maxConnections);
}

TEST_F(Https, CancelledCallsGiveBackTheirPlaces) {
  for (int i = 0; i < HttpsClient::maxConnections; ++i) post("/hang").start();
  EXPECT_TRUE(run(post("/")));
}

TEST_F(Https, TheServersAuthorityAndNameAreVerified) {
  const std::string stranger = selfSigned({"server.test"}, 1h)->certificatePem;
  for (const ClientTls& wrong :
       {ClientTls{.caPem = stranger, .serverName = "server.test"},
        ClientTls{.caPem = keys.certificatePem, .serverName = "other.test"}, ClientTls{.caPem = keys.certificatePem}}) {
    const auto response = get(server->port(), wrong);
    ASSERT_FALSE(response);
    EXPECT_TRUE(response.error().message.starts_with("untrusted certificate")) << response.error().message;
  }
  EXPECT_TRUE(get(server->port(), {.caPem = stranger + keys.certificatePem, .serverName = "server.test"}));
}

TEST_F(Https, AHostNameIsResolvedAndVerified) {
  keys = selfSigned({"server.test", "localhost"}, 1h).value();
  HttpsClient named(loop, "localhost", serve({"HTTP/1.1 204 No Content\r\n\r\n"}, true),
                    {.caPem = keys.certificatePem});
  EXPECT_EQ(run(named.send({.method = "GET", .target = "/"}, 5s)).value().status, 204);
}

TEST_F(Https, DrainingFinishesWhatIsInFlightAndAcceptsNothingNew) {
  auto call = inFlight("/slow");
  loop.run(server->drain(5s));
  const auto response = run(std::move(call)).value();
  EXPECT_EQ(response.status, 200);
  EXPECT_FALSE(response.keepAlive);
  EXPECT_TRUE(failedWith(get(server->port(), tls), Error::Kind::Refused));
}

TEST_F(Https, DrainingCancelsAHandlerThatOutlastsTheLimit) {
  auto call = inFlight("/hang");
  loop.run(server->drain(10ms));
  EXPECT_TRUE(failedWith(run(std::move(call)), Error::Kind::Other));
}

TEST_F(Https, ListeningFailsOnATakenPortOrWithAnotherKey) {
  EXPECT_TRUE(HttpServer::listen(loop, host, server->port(), keys, {}).error().message.contains("in use"));
  EXPECT_FALSE(HttpServer::listen(loop, host, 0, KeyPair{keys.certificatePem, selfSigned({"a"}, 1h)->keyPem}, {}));
}

TEST_F(Https, AStreamIsCutIntoLinesWhateverItsChunks) {
  EXPECT_TRUE(stream(chunked + "5\r\na\nb\nc\r\n2\r\nd\n\r\n0\r\n\r\n", 5s));
  EXPECT_EQ(lines, (std::vector<std::string>{"a", "b", "cd"}));
}

TEST_F(Https, AStreamThatGoesSilentTimesOut) {
  EXPECT_TRUE(failedWith(stream(chunked + "2\r\na\n\r\n", 300ms), Error::Kind::Timeout));
  EXPECT_EQ(lines, std::vector<std::string>{"a"});
}

TEST_F(Https, AStreamWithAnEndlessLineOrChunkHeaderFails) {
  const std::string endless(9 << 20, '1');
  EXPECT_TRUE(
      failedWith(stream("HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\n" + endless, 5s), Error::Kind::Other));
  EXPECT_TRUE(failedWith(stream(chunked + endless, 5s), Error::Kind::Other));
}

TEST_F(Https, ConnectionsWithTheSameCertificatesShareAContext) {
  const TlsContext context = clientContext(tls).value();
  EXPECT_EQ(clientContext({.caPem = tls.caPem, .serverName = "other.test"}).value(), context);
  EXPECT_NE(clientContext({tls.caPem, keys.certificatePem, keys.keyPem, ""}).value(), context);
}

TEST_F(Https, EachCertificateHasItsOwnSerial) {
  const auto one = openssl::nextCertificate(openssl::reading(keys.certificatePem));
  const auto other = openssl::nextCertificate(openssl::reading(selfSigned({"a"}, 1h)->certificatePem));
  EXPECT_NE(ASN1_INTEGER_cmp(X509_get0_serialNumber(one.get()), X509_get0_serialNumber(other.get())), 0);
}

}  // namespace
}  // namespace sw::net
