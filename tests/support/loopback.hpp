#pragma once

#include <gtest/gtest.h>

#include <deque>

#include "base/log.hpp"
#include "net/loop.hpp"
#include "net/socket.hpp"

namespace sw::testing {

// A real loop, a certificate for "server.test", and a server on the loopback address that follows a script.
class Loopback : public ::testing::Test {
 protected:
  static constexpr auto host = "127.0.0.1";
  static constexpr auto hangUp = "<hang up>";

  Loopback() { log::setLevel(log::Level::Off); }

  template <class T>
  T run(Task<T> task) {
    std::optional<T> result;
    loop.run(store(std::move(task), result));
    return *std::move(result);
  }

  void runFor(Duration span) { loop.run(loop.sleep(span)); }

  // Starts the server, which sends the script's next entry after each read. Past the end, it stays silent.
  std::uint16_t serve(std::deque<std::string> answers, bool withTls) {
    script = std::move(answers);
    auto listener = net::Listener::open(loop, host, 0).value();
    const std::uint16_t port = listener.port();
    tasks.spawn(accept(std::move(listener), withTls));
    return port;
  }

  std::uint16_t closedPort() { return net::Listener::open(loop, host, 0)->port(); }

  net::Loop loop;
  net::KeyPair keys = net::selfSigned({"server.test"}, 1h).value();
  net::ClientTls tls{.caPem = keys.certificatePem, .serverName = "server.test"};
  std::deque<std::string> script;
  std::vector<std::string> heard;
  int connections = 0;
  int closedByClient = 0;
  Scope tasks;

 private:
  template <class T>
  static Task<> store(Task<T> task, std::optional<T>& result) {
    result.emplace(co_await task);
  }

  Task<> accept(net::Listener listener, bool withTls) {
    for (;; ++connections) tasks.spawn(converse((co_await listener.accept()).value(), withTls));
  }

  Task<> converse(net::Socket socket, bool withTls) {
    if (withTls && !co_await socket.acceptTls(net::serverContext(keys).value())) co_return;
    while (co_await socket.receive()) {
      heard.push_back(std::exchange(socket.input(), {}));
      if (script.empty()) continue;
      if (script.front() != hangUp) co_await socket.send(nextAnswer());
      if (!script.empty() && script.front() == hangUp) {
        script.pop_front();
        co_return;
      }
    }
    ++closedByClient;
  }

  std::string nextAnswer() {
    std::string answer = std::move(script.front());
    script.pop_front();
    return answer;
  }
};

}  // namespace sw::testing
