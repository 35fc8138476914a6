#include "net/http_codec.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace sw::net {
namespace {

namespace http = boost::beast::http;

constexpr std::size_t maxHeader = 32 << 10;

// A string body that grows with what arrives, whatever length the peer announces.
struct GrowingBody : http::string_body {
  struct reader : http::string_body::reader {
    using http::string_body::reader::reader;
    void init(const boost::optional<std::uint64_t>& /*length*/, boost::system::error_code& error) { error = {}; }
  };
};

template <bool isRequest>
class BeastParser : public HttpParser {
 public:
  explicit BeastParser(std::uint64_t maxBody) {
    parser_.header_limit(maxHeader);
    parser_.body_limit(maxBody);
  }

  Result<> consume(std::string& input) override {
    boost::system::error_code error;
    while (!error && !input.empty() && !done()) input.erase(0, parser_.put(boost::asio::buffer(input), error));
    if (error == http::error::body_limit) return fail("the body is too large", Error::Kind::Rejected);
    if (error && error != http::error::need_more) return fail("invalid HTTP: " + error.message());
    // Beast sets no limit to a chunk's header or to the trailer.
    if (error && input.size() > maxHeader) return fail("invalid HTTP: a line is too long");
    if (parser_.is_header_done()) publish();
    return {};
  }

  bool done() const override { return parser_.is_done(); }

 private:
  void publish() {
    auto& parsed = parser_.get();
    if constexpr (isRequest) {
      message.method = parsed.method_string();
      message.target = parsed.target();
    } else {
      message.status = static_cast<int>(parsed.result_int());
      message.retryAfter = parsed[http::field::retry_after];
    }
    message.keepAlive = parser_.keep_alive();
    message.body += std::exchange(parsed.body(), {});
  }

  http::parser<isRequest, GrowingBody> parser_;
};

}  // namespace

std::unique_ptr<HttpParser> HttpParser::forRequest(std::uint64_t maxBody) {
  return std::make_unique<BeastParser<true>>(maxBody);
}

std::unique_ptr<HttpParser> HttpParser::forResponse(std::uint64_t maxBody) {
  return std::make_unique<BeastParser<false>>(maxBody);
}

Result<> deliverLines(std::string& body, const LineHandler& onLine) {
  for (std::size_t end = 0; (end = body.find('\n')) != std::string::npos; body.erase(0, end + 1)) {
    if (auto handled = onLine(std::string_view(body).substr(0, end)); !handled) return handled;
  }
  return {};
}

std::string_view reasonPhrase(int status) { return http::obsolete_reason(http::int_to_status(status)); }

}  // namespace sw::net
