#include "kube/client.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "base/crypto.hpp"
#include "kube/protocol.hpp"
#include "support/loopback.hpp"

namespace sw::kube {
namespace {

namespace fs = std::filesystem;

const Ref pod{pods, "db", "a"};

std::string line(const Request& request) {
  const auto call = toCall(request);
  return call.method + ' ' + call.target;
}

TEST(Protocol, EachVerbHasItsMethodAndPath) {
  EXPECT_EQ(line({.ref = {nodes, "", "a/b"}}), "GET /api/v1/nodes/a%2Fb");
  EXPECT_EQ(line({.verb = Verb::List, .ref = {pods, "", ""}, .labelSelector = "a=b,c", .continueToken = "x+y"}),
            "GET /api/v1/pods?limit=250&labelSelector=a%3Db%2Cc&continue=x%2By");
  EXPECT_EQ(line({.verb = Verb::List, .ref = {pods, "", "a,b"}}),
            "GET /api/v1/pods?limit=250&fieldSelector=metadata.name%3Da%5C%2Cb");
  EXPECT_EQ(line({.verb = Verb::Create, .ref = pod, .dryRun = true}),
            "POST /api/v1/namespaces/db/pods?fieldManager=shardwarden&dryRun=All&fieldValidation=Strict");
  EXPECT_EQ(line({.verb = Verb::Apply, .ref = {disruptionBudgets, "db", "a"}}),
            "PATCH /apis/policy/v1/namespaces/db/poddisruptionbudgets/a?fieldManager=shardwarden&force=true");
  EXPECT_EQ(line({.verb = Verb::UpdateStatus, .ref = pod}),
            "PUT /api/v1/namespaces/db/pods/a/status?fieldManager=shardwarden");
}

TEST(Protocol, AStatusKeepsItsMessageUnlessItIsAboutASecret) {
  constexpr auto status = R"({"kind": "Status", "message": "bad value hunter2"})";
  EXPECT_EQ(statusError(pods, 422, status).error().message, "bad value hunter2");
  EXPECT_EQ(statusError(pods, 409, status).error().kind, Error::Kind::Conflict);
  EXPECT_EQ(statusError(secrets, 422, status).error().message, "the API server answered 422 about a Secret");
  EXPECT_EQ(statusError(pods, 502, "<html>").error().message, "the API server answered 502");
}

TEST(Protocol, AMalformedWatchLineIsAnError) {
  for (const auto* broken : {"", "[]", R"({"type": "ADDED"})", R"({"type": "NEW", "object": {}})"}) {
    EXPECT_FALSE(parseWatchLine(pods, broken)) << broken;
  }
}

struct WithFiles : testing::Loopback {
  WithFiles() { fs::create_directory(folder); }
  ~WithFiles() override {
    fs::remove_all(folder);
    unsetenv("KUBECONFIG");
  }

  std::string write(const std::string& name, const std::string& content) {
    std::ofstream(folder / name) << content;
    return folder / name;
  }

  fs::path folder = fs::temp_directory_path() / randomToken();
};

struct Client : WithFiles {
  static std::string response(int status, const std::string& body, const std::string& headers = "") {
    return fmt::format("HTTP/1.1 {} X\r\n{}Content-Length: {}\r\n\r\n{}", status, headers, body.size(), body);
  }

  std::unique_ptr<Api> answering(std::deque<std::string> answers) {
    return connect(
        loop,
        {.host = host, .port = serve(std::move(answers), true), .tls = tls, .tokenFile = write("token", "first\n")});
  }
};

TEST_F(Client, ReadsTheTokenAgainForEachRequestOnOneConnection) {
  const auto api = answering({response(200, R"({"kind": "Pod"})"), response(404, "{}")});
  EXPECT_EQ(text(run(api->send({.ref = pod})).value(), "kind"), "Pod");
  write("token", "second");
  EXPECT_TRUE(failedWith(run(api->send({.ref = pod})), Error::Kind::NotFound));
  EXPECT_TRUE(heard.at(0).contains("Authorization: Bearer first\r\n"));
  EXPECT_TRUE(heard.at(1).contains("Authorization: Bearer second\r\n"));
  EXPECT_EQ(connections, 1);
}

TEST_F(Client, AMissingTokenFileDoesNotReadAsAMissingObject) {
  const auto api = answering({});
  fs::remove(folder / "token");
  EXPECT_TRUE(failedWith(run(api->send({.ref = pod})), Error::Kind::Other));
}

TEST_F(Client, NeverDeletesAWholeCollection) {
  const auto api = answering({response(200, "{}")});
  EXPECT_TRUE(failedWith(run(api->send({.verb = Verb::Delete, .ref = {pods, "db", ""}})), Error::Kind::Rejected));
}

TEST_F(Client, WaitsOutA429UnlessThatWouldPassTheDeadline) {
  const auto api = answering(
      {response(429, "{}", "Retry-After: 1\r\n"), response(429, R"({"message": "busy"})", "Retry-After: 60\r\n")});
  const Duration began = loop.monotonic();
  EXPECT_EQ(run(api->send({.ref = pod})).error().message, "busy");
  EXPECT_GE(loop.monotonic() - began, 1s);
  EXPECT_LT(loop.monotonic() - began, 10s);
}

TEST_F(Client, AWatchReportsEventsUntilItExpires) {
  const auto api = answering({response(200, R"({"type": "ADDED", "object": {}}
{"type": "BOOKMARK", "object": {}}
{"type": "DELETED", "object": {}}
{"type": "ERROR", "object": {"code": 410}}
)")});
  using enum WatchEvent::Type;
  std::vector<WatchEvent::Type> seen;
  const auto ended =
      run(api->watch({pods, "", ""}, "a", "7", [&](const WatchEvent& event) { seen.push_back(event.type); }));
  EXPECT_TRUE(failedWith(ended, Error::Kind::Expired));
  EXPECT_EQ(seen, (std::vector{Changed, Bookmark, Deleted}));
  EXPECT_TRUE(heard.at(0).starts_with(
      "GET /api/v1/pods?watch=true&allowWatchBookmarks=true&timeoutSeconds=60&labelSelector=a&resourceVersion=7 "));
}

struct Kubeconfig : WithFiles {
  std::string file(const std::string& cluster, const std::string& user) {
    return write("config", fmt::format(R"(
current-context: main
contexts: [{{name: main, context: {{cluster: c, user: u, namespace: db}}}}]
clusters: [{{name: c, cluster: {{{}}}}}]
users: [{{name: u, user: {{{}}}}}])",
                                       cluster, user));
  }
};

TEST_F(Kubeconfig, TakesDataInlineOrFromFilesBesideIt) {
  write("key.pem", "KEY");
  const auto path = file("server: 'https://[::1]:6443/prefix/', certificate-authority-data: Q0E=, tls-server-name: api",
                         "client-certificate-data: Q0VSVA==, client-key: key.pem, tokenFile: token");
  const Credentials credentials = loadCredentials(path, "").value();
  EXPECT_EQ(net::authority(credentials.host, credentials.port) + credentials.pathPrefix, "[::1]:6443/prefix");
  EXPECT_EQ(credentials.tls, (net::ClientTls{"CA", "CERT", "KEY", "api"}));
  EXPECT_EQ(credentials.tokenFile, folder / "token");
  EXPECT_EQ(credentials.ns, "db");
}

TEST_F(Kubeconfig, OfSeveralFilesTheFirstToSetSomethingWins) {
  const auto first = write("first", "users: [{name: u, user: {token: mine}}]");
  const auto second = file("server: 'https://api.test'", "token: theirs");
  setenv("KUBECONFIG", fmt::format("{}:{}.missing:{}", first, first, second).c_str(), 1);
  const Credentials credentials = loadCredentials("", "").value();
  EXPECT_EQ(credentials.token, "mine");
  EXPECT_EQ(credentials.port, 443);
  EXPECT_EQ(loadCredentials(second, "")->token, "theirs");
}

TEST_F(Kubeconfig, WhatCannotBeUsedIsNamed) {
  const auto problem = [](const std::string& path, const std::string& context = "") {
    return loadCredentials(path, context).error().message;
  };
  const std::string server = "server: 'https://api.test'";
  EXPECT_EQ(problem(file(server, ""), "other"), "the kubeconfig has no context named \"other\"");
  EXPECT_TRUE(
      problem(file(server, "auth-provider: {name: oidc}")).contains("\"auth-provider\", which is not supported"));
  EXPECT_TRUE(problem(file(server, "exec: {command: 'false'}")).contains("exec plugin false has failed"));
  EXPECT_TRUE(problem(file(server, "exec: {command: 'true'}")).contains("printed no token"));
  EXPECT_TRUE(problem(file(server + ", insecure-skip-tls-verify: true", "")).contains("insecure-skip-tls-verify"));
  EXPECT_TRUE(problem(file(server, "client-key: gone.pem")).contains("gone.pem"));
  EXPECT_TRUE(problem(file("server: 'http://api.test'", "")).contains("https://"));
}

}  // namespace
}  // namespace sw::kube
