#include "engines/valkey/replies.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"

namespace sw::valkey {
namespace {

// Such a number cannot overflow in a sum of a few, or as seconds turned into milliseconds.
std::int64_t bounded(std::string_view text) {
  constexpr std::int64_t most = std::int64_t{1} << 53;
  return std::clamp(toInteger(text).value_or(0), -most, most);
}

Result<SlotRange> parseRange(std::string_view word) {
  const std::size_t dash = word.find('-');
  const auto first = toInteger(word.substr(0, dash));
  const auto last = dash == std::string_view::npos ? first : toInteger(word.substr(dash + 1));
  if (!first || !last || *first > *last || *last >= slotCount) return fail("CLUSTER NODES has a bad slot range");
  return SlotRange{static_cast<int>(*first), static_cast<int>(*last)};
}

// <id> <ip>:<port>@<bus port>[,<hostname>] <flags> <primary> <ping sent> <pong received> <epoch> <link> <slots>...
Result<Peer> parsePeer(std::string_view line) {
  const std::vector<std::string_view> words = split(line, " ");
  if (words.size() < 8) return fail("CLUSTER NODES has a short line");
  const std::string_view address = words[1].substr(0, words[1].find('@'));
  const std::string_view names = words[1].substr(std::min(words[1].find(','), words[1].size() - 1) + 1);
  const std::vector<std::string_view> flags = split(words[2], ",");
  const auto flagged = [&](std::string_view flag) { return std::ranges::count(flags, flag) > 0; };
  Peer peer{.id = std::string(words[0]),
            .ip = std::string(address.substr(0, address.rfind(':'))),
            .hostname = std::string(names.substr(0, names.find(','))),
            .primaryId = std::string(flagged("slave") ? words[3] : ""),
            .myself = flagged("myself"),
            .handshake = flagged("handshake"),
            .failing = flagged("fail") || flagged("fail?") || flagged("noaddr"),
            .connected = words[7] == "connected",
            .pingSent = bounded(words[4]),
            .epoch = bounded(words[6])};
  for (const std::string_view word : std::span(words).subspan(8)) {
    if (word.starts_with('[')) continue;  // Someone is moving a slot key by key.
    const Result<SlotRange> range = parseRange(word);
    if (!range) return std::unexpected(range.error());
    if (!peer.slots.empty() && range->first <= peer.slots.back().last)
      return fail("CLUSTER NODES has slots out of order");
    peer.slots.push_back(*range);
  }
  return peer;
}

}  // namespace

void Facts::addInfo(std::string_view info) {
  for (const std::string_view line : split(info, "\r\n")) {
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos) values_.emplace(line.substr(0, colon), line.substr(colon + 1));
  }
}

void Facts::addPairs(const net::Reply& pairs) {
  for (std::size_t i = 0; i + 1 < pairs.items.size(); i += 2)
    values_.emplace(pairs.items[i].text, pairs.items[i + 1].text);
}

Facts Facts::ofPairs(const net::Reply& pairs) {
  Facts facts;
  facts.addPairs(pairs);
  return facts;
}

std::string_view Facts::text(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::string_view() : found->second;
}

std::int64_t Facts::number(std::string_view name) const { return bounded(text(name)); }

// From lines such as "db0:keys=5,expires=0".
std::int64_t Facts::keys() const {
  std::int64_t keys = 0;
  for (auto db = values_.lower_bound("db0"); db != values_.lower_bound("db:"); ++db) {
    const std::vector<std::string_view> words = split(db->second, "=,");
    if (words.size() >= 2) keys += std::clamp<std::int64_t>(bounded(words[1]), 0, std::int64_t{1} << 36);
  }
  return keys;
}

std::vector<std::string> textsOf(const net::Reply& list) {
  std::vector<std::string> texts;
  texts.reserve(list.items.size());
  for (const net::Reply& item : list.items) texts.push_back(item.text);
  return texts;
}

std::vector<Facts> recordsOf(const net::Reply& list) {
  std::vector<Facts> records;
  records.reserve(list.items.size());
  for (const net::Reply& item : list.items) records.push_back(Facts::ofPairs(item));
  return records;
}

int countOf(const Slots& slots) {
  int count = 0;
  for (const SlotRange& range : slots) count += range.size();
  return count;
}

Result<std::vector<Peer>> parseNodes(std::string_view reply) {
  std::vector<Peer> peers;
  for (const std::string_view line : split(reply, "\r\n")) {
    Result<Peer> peer = parsePeer(line);
    if (!peer) return std::unexpected(peer.error());
    peers.push_back(*std::move(peer));
  }
  const auto self = std::ranges::find_if(peers, &Peer::myself);
  if (self == peers.end()) return fail("CLUSTER NODES does not list the server itself");
  std::iter_swap(peers.begin(), self);
  return peers;
}

}  // namespace sw::valkey
