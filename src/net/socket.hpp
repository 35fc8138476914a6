#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "net/loop.hpp"
#include "net/tls_context.hpp"

namespace sw::net {

// A TCP connection, with or without TLS. Deadlines are the caller's, through Clock::within. After a failed or
// cancelled operation it is good only for destroying.
class Socket {
 public:
  static Task<Result<Socket>> dial(Loop& loop, std::string host, std::uint16_t port, std::optional<ClientTls> tls);

  Socket(Socket&&) noexcept;
  Socket& operator=(Socket&&) noexcept;
  ~Socket();

  Task<Result<>> acceptTls(TlsContext context);
  Task<Result<>> send(std::string bytes);

  // Adds at least one byte to input(), from which the reader erases what it has used.
  Task<Result<>> receive();
  std::string& input();

  // True if the peer has neither closed the connection nor sent anything that is still unused.
  bool quiet() const;

 private:
  friend class Listener;
  class Impl;
  explicit Socket(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

class Listener {
 public:
  // An empty address means all of them, and port 0 any that is free.
  static Result<Listener> open(Loop& loop, const std::string& address, std::uint16_t port);

  Listener(Listener&&) noexcept;
  ~Listener();

  std::uint16_t port() const;
  Task<Result<Socket>> accept();

 private:
  struct Impl;
  explicit Listener(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

// Whether the name resolves to this address.
Task<Result<bool>> resolvesTo(Loop& loop, std::string name, std::string address);

// "host:port", with brackets around an IPv6 address.
std::string authority(const std::string& host, std::uint16_t port);

}  // namespace sw::net
