// A watch, from the bytes on the wire to the objects in the cache.
#include <limits>

#include "fuzz/fuzz.hpp"
#include "kube/protocol.hpp"
#include "reconcile/objects.hpp"

namespace sw {
namespace {

Result<> readEvent(std::string_view line) {
  const Result<kube::WatchEvent> event = kube::parseWatchLine(kube::pods, line);
  if (!event) return {};
  reconcile::Pod::parse(event->object);
  reconcile::Claim::parse(event->object);
  reconcile::Node::parse(event->object);
  reconcile::Child::parseSecret(event->object);
  const Json stored = api::write(api::Cluster::parse(event->object).status);
  require(api::write(api::read<api::Status>(stored)) == stored, "a status reads back as it was written");
  return {};
}

// The lines of a response that arrives in pieces; nothing if it is malformed.
std::optional<std::vector<std::string>> linesOf(std::string_view response, std::size_t piece) {
  const auto parser = net::HttpParser::forResponse(std::numeric_limits<std::uint64_t>::max());
  std::vector<std::string> lines;
  const auto collect = [&](std::string_view line) -> Result<> {
    lines.emplace_back(line);
    return {};
  };
  std::string received;
  for (std::size_t at = 0; at < response.size() && !parser->done(); at += piece) {
    received += response.substr(at, piece);
    if (!parser->consume(received) || !net::deliverLines(parser->message.body, collect)) return std::nullopt;
  }
  return lines;
}

}  // namespace

void fuzz(std::string_view input) {
  const auto whole = linesOf(input, input.size());
  const auto trickled = linesOf(input, 37);
  require(!whole || !trickled || whole == trickled, "how the bytes arrive makes no difference");

  // Few mutations leave the chunks' lengths right, so the events are read without the framing.
  std::string body(input);
  require(net::deliverLines(body, readEvent) && !body.contains('\n'), "every finished line is delivered");
}

}  // namespace sw
