// An engine's replies, from the bytes on the wire to names, values and peers.
#include "engines/valkey/replies.hpp"
#include "fuzz/fuzz.hpp"
#include "net/resp_codec.hpp"

namespace sw {
namespace {

void readText(std::string_view text) {
  valkey::Facts facts;
  facts.addInfo(text);
  require(facts.keys() >= 0, "keys are counted");
  for (const valkey::Peer& peer : valkey::parseNodes(text).value_or(std::vector<valkey::Peer>())) {
    require(countOf(peer.slots) <= valkey::slotCount, "no slot is listed twice");
    for (const valkey::SlotRange& range : peer.slots) {
      require(0 <= range.first && range.first <= range.last && range.last < valkey::slotCount, "slots exist");
    }
  }
}

}  // namespace

void fuzz(std::string_view input) {
  readText(input);

  net::ReplyParser parser;
  if (parser.feed(input.substr(0, input.size() / 2)) && parser.feed(input.substr(input.size() / 2))) {
    for (const net::Reply& reply : std::move(parser).take()) valkey::recordsOf(reply);
  }

  net::ReplyParser echo;
  const net::Command command{"SET", std::string(input)};
  require(echo.feed(net::encode({command})) && echo.complete() == 1, "any bytes make one command");
  require(valkey::textsOf(std::move(echo).take().at(0)) == command, "and stay the same");
}

}  // namespace sw
