// A request to the webhook, from the bytes on the wire to the reply.
#include "webhook/review.hpp"

#include "base/json.hpp"
#include "fuzz/fuzz.hpp"
#include "net/http_codec.hpp"

void sw::fuzz(std::string_view input) {
  constexpr std::size_t maxBody = 1024;
  const auto parser = net::HttpParser::forRequest(maxBody);
  std::string received(input);
  const bool framed = parser->consume(received) && parser->done();
  require(parser->message.body.size() <= maxBody, "a body stays within its limit");

  // Few mutations leave the framing intact, so a bare body is tried too.
  const Result<webhook::Eviction> eviction = webhook::parseReview(framed ? parser->message.body : input);
  if (!eviction) return;
  const Json reply = parseJson(reviewReply(*eviction, eviction->pod)).value();
  require(text(reply, "response", "uid") == eviction->reviewUid, "the reply answers the request");
  require(at(reply, "response", "allowed") == false, "an objection refuses");
}
