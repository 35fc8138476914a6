#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "net/resp.hpp"

// Valkey's replies as values. All of this is pure, and takes any input.
namespace sw::valkey {

// Names and values, from INFO or from a flat list of pairs. What is missing reads as "" or 0.
class Facts {
 public:
  // Of two lines with one name the first counts.
  void addInfo(std::string_view info);
  void addPairs(const net::Reply& pairs);
  static Facts ofPairs(const net::Reply& pairs);

  bool has(std::string_view name) const { return values_.contains(name); }
  std::string_view text(std::string_view name) const;
  std::int64_t number(std::string_view name) const;
  std::int64_t keys() const;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

std::vector<std::string> textsOf(const net::Reply& list);
std::vector<Facts> recordsOf(const net::Reply& list);

inline constexpr int slotCount = 16384;

struct SlotRange {
  int first = 0;
  int last = 0;

  int size() const { return last - first + 1; }
  bool operator==(const SlotRange&) const = default;
};
using Slots = std::vector<SlotRange>;

int countOf(const Slots& slots);

// A line of CLUSTER NODES: what one server believes of another, or of itself.
struct Peer {
  std::string id;
  std::string ip;
  std::string hostname;
  std::string primaryId;  // Empty for a primary.
  bool myself = false;
  bool handshake = false;
  bool failing = false;  // Silent for the node timeout, or replaced at its address.
  bool connected = false;
  std::int64_t pingSent = 0;  // When the oldest unanswered ping went out, in the believer's milliseconds.
  std::int64_t epoch = 0;
  Slots slots;
};

// The first is the server itself.
Result<std::vector<Peer>> parseNodes(std::string_view reply);

}  // namespace sw::valkey
