#include "net/socket.hpp"

#include <openssl/ssl.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>

#include "net/completion.hpp"
#include "net/openssl.hpp"

// Asio only says when a socket is ready; the reads and writes themselves never block. So no operation in flight
// borrows a buffer, a task can be destroyed at any moment, and an idle connection holds no buffers at all.

namespace sw::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

std::unexpected<Error> failure(const error_code& error) {
  if (error == asio::error::eof) return fail("the connection was closed", Error::Kind::Closed);
  return fail(error.message(), error == asio::error::connection_refused ? Error::Kind::Refused : Error::Kind::Other);
}

auto readiness(auto& socket, tcp::socket::wait_type direction) {
  return Completion([&socket, direction](auto handler) { socket.async_wait(direction, std::move(handler)); });
}

bool isAddress(const std::string& host) {
  error_code error;
  asio::ip::make_address(host, error);
  return !error;
}

Task<Result<std::vector<tcp::endpoint>>> resolve(Loop& loop, std::string host, std::uint16_t port) {
  // Asio resolves names on a thread of its own, which an address does not need.
  if (isAddress(host)) co_return std::vector{tcp::endpoint(asio::ip::make_address(host), port)};

  tcp::resolver resolver(loop.context());
  const auto endpoints = std::make_shared<std::vector<tcp::endpoint>>();
  const error_code error = co_await Completion([&](const auto& handler) {
    resolver.async_resolve(host, std::to_string(port), [endpoints, handler](error_code outcome, const auto& found) {
      endpoints->assign(found.begin(), found.end());
      handler(outcome);
    });
  });
  if (error) co_return failure(error);
  co_return *endpoints;
}

}  // namespace

class Socket::Impl {
 public:
  explicit Impl(Loop& loop) : socket_(loop.context()) {}

  Task<Result<>> connect(std::vector<tcp::endpoint> endpoints) {
    error_code error;
    for (const auto& endpoint : endpoints) {
      socket_.close();
      error = co_await Completion([&](auto handler) { socket_.async_connect(endpoint, std::move(handler)); });
      if (!error) co_return configure();
    }
    co_return failure(error);
  }

  Task<Result<>> accept(tcp::acceptor& acceptor) {
    error_code error = asio::error::would_block;
    while (error == asio::error::would_block) {
      error = co_await readiness(acceptor, tcp::socket::wait_read);
      if (!error) error = acceptor.accept(socket_, error);
    }
    if (error) co_return failure(error);
    co_return configure();
  }

  Task<Result<>> connectTls(TlsContext context, std::string name) {
    attach(std::move(context));
    const bool named =
        isAddress(name) ? X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), name.c_str())
                        : SSL_set1_host(ssl_.get(), name.c_str()) && SSL_set_tlsext_host_name(ssl_.get(), name.c_str());
    if (!named) co_return openssl::failure("invalid server name");
    co_return co_await drive(SSL_connect);
  }

  Task<Result<>> acceptTls(TlsContext context) {
    attach(std::move(context));
    return drive(SSL_accept);
  }

  Task<Result<>> send(std::string bytes) {
    if (ssl_)
      co_return co_await drive([&](SSL* ssl) { return SSL_write(ssl, bytes.data(), static_cast<int>(bytes.size())); });
    for (auto rest = asio::buffer(bytes); rest.size() > 0;) {
      error_code error;
      rest += socket_.write_some(rest, error);
      if (error == asio::error::would_block) error = co_await readiness(socket_, tcp::socket::wait_write);
      if (error) co_return failure(error);
    }
    co_return {};
  }

  // Waits first even if there is input, so that a peer that never pauses cannot keep the loop to itself.
  Task<Result<>> receive() {
    error_code error = asio::error::would_block;
    while (error == asio::error::would_block) {
      error = co_await readiness(socket_, tcp::socket::wait_read);
      if (ssl_) co_return co_await drive([this](SSL* /*ssl*/) { return readRecord(); });
      if (!error) error = readPlain();
    }
    if (error) co_return failure(error);
    co_return {};
  }

  bool quiet() {
    char byte = 0;
    error_code error;
    socket_.receive(asio::buffer(&byte, 1), tcp::socket::message_peek, error);
    return input_.empty() && error == asio::error::would_block;
  }

  std::string& input() { return input_; }

 private:
  // Holds a whole TLS record, so OpenSSL never keeps back input that the socket's readiness would not show.
  using Block = std::array<char, SSL3_RT_MAX_PLAIN_LENGTH>;

  Result<> configure() {
    error_code error;
    if (socket_.non_blocking(true, error) || socket_.set_option(tcp::no_delay(true), error)) return failure(error);
    return {};
  }

  void attach(TlsContext context) {
    context_ = std::move(context);
    ssl_.reset(SSL_new(context_.get()));
    SSL_set_fd(ssl_.get(), socket_.native_handle());
  }

  error_code readPlain() {
    Block block;
    error_code error;
    input_.append(block.data(), socket_.read_some(asio::buffer(block), error));
    return error;
  }

  int readRecord() {
    Block block;
    const int size = SSL_read(ssl_.get(), block.data(), static_cast<int>(block.size()));
    if (size > 0) input_.append(block.data(), size);
    return size;
  }

  // Repeats an OpenSSL call until it no longer waits for the socket.
  Task<Result<>> drive(std::function<int(SSL*)> call) {
    for (;;) {
      ERR_clear_error();
      switch (SSL_get_error(ssl_.get(), call(ssl_.get()))) {
        case SSL_ERROR_NONE: co_return {};
        case SSL_ERROR_WANT_READ: co_await readiness(socket_, tcp::socket::wait_read); break;
        case SSL_ERROR_WANT_WRITE: co_await readiness(socket_, tcp::socket::wait_write); break;
        case SSL_ERROR_SSL: co_return tlsFailure();
        default: co_return failure(asio::error::eof);
      }
    }
  }

  std::unexpected<Error> tlsFailure() const {
    const long verdict = SSL_get_verify_result(ssl_.get());
    if (verdict == X509_V_OK) return openssl::failure("TLS failed");
    return fail(std::string("untrusted certificate: ") + X509_verify_cert_error_string(verdict));
  }

  tcp::socket socket_;
  TlsContext context_;
  openssl::Owned<SSL, SSL_free> ssl_;
  std::string input_;
};

Task<Result<Socket>> Socket::dial(Loop& loop, std::string host, std::uint16_t port, std::optional<ClientTls> tls) {
  auto endpoints = co_await resolve(loop, host, port);
  if (!endpoints) co_return std::unexpected(endpoints.error());
  auto impl = std::make_unique<Impl>(loop);
  if (auto connected = co_await impl->connect(*endpoints); !connected) co_return std::unexpected(connected.error());
  if (tls) {
    auto context = clientContext(*tls);
    if (!context) co_return std::unexpected(context.error());
    auto secured = co_await impl->connectTls(*context, tls->serverName.empty() ? host : tls->serverName);
    if (!secured) co_return std::unexpected(secured.error());
  }
  co_return Socket(std::move(impl));
}

Socket::Socket(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Socket::Socket(Socket&&) noexcept = default;
Socket& Socket::operator=(Socket&&) noexcept = default;
Socket::~Socket() = default;

Task<Result<>> Socket::acceptTls(TlsContext context) { return impl_->acceptTls(std::move(context)); }
Task<Result<>> Socket::send(std::string bytes) { return impl_->send(std::move(bytes)); }
Task<Result<>> Socket::receive() { return impl_->receive(); }
std::string& Socket::input() { return impl_->input(); }
bool Socket::quiet() const { return impl_->quiet(); }

struct Listener::Impl {
  Loop& loop;
  tcp::acceptor acceptor;
};

Result<Listener> Listener::open(Loop& loop, const std::string& address, std::uint16_t port) try {
  tcp::endpoint endpoint(asio::ip::make_address(address.empty() ? "::" : address), port);
  tcp::acceptor acceptor(loop.context());
  if (error_code noIpv6; acceptor.open(endpoint.protocol(), noIpv6)) {
    if (address.empty()) endpoint = {tcp::v4(), port};
    acceptor.open(endpoint.protocol());
  }
  if (endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only(false));
  acceptor.set_option(tcp::acceptor::reuse_address(true));
  acceptor.non_blocking(true);
  acceptor.bind(endpoint);
  acceptor.listen();
  return Listener(std::make_unique<Impl>(loop, std::move(acceptor)));
} catch (const boost::system::system_error& exception) {
  return fail("cannot listen on " + authority(address, port) + ": " + exception.code().message());
}

Listener::Listener(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Listener::Listener(Listener&&) noexcept = default;
Listener::~Listener() = default;

std::uint16_t Listener::port() const { return impl_->acceptor.local_endpoint().port(); }

Task<Result<Socket>> Listener::accept() {
  auto socket = std::make_unique<Socket::Impl>(impl_->loop);
  if (auto accepted = co_await socket->accept(impl_->acceptor); !accepted) co_return std::unexpected(accepted.error());
  co_return Socket(std::move(socket));
}

Task<Result<bool>> resolvesTo(Loop& loop, std::string name, std::string address) {
  const auto endpoints = co_await resolve(loop, std::move(name), 0);
  if (!endpoints) co_return std::unexpected(endpoints.error());
  co_return std::ranges::any_of(*endpoints, [&](const auto& found) { return found.address().to_string() == address; });
}

std::string authority(const std::string& host, std::uint16_t port) {
  return (host.contains(':') ? '[' + host + ']' : host) + ':' + std::to_string(port);
}

}  // namespace sw::net
