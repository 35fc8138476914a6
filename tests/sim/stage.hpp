#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <iterator>
#include <optional>
#include <string>

#include "support/virtual_clock.hpp"

namespace sw::sim {

// The only source of chance. SplitMix64, since the standard distributions differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(next() % static_cast<std::uint64_t>(high - low + 1)); }
  Duration between(Duration low, Duration high) {
    return Duration(between(static_cast<int>(low.count()), static_cast<int>(high.count())));
  }
  bool percent(int chance) { return chance > 0 && between(1, 100) <= chance; }
  const auto& pick(const auto& choices) {
    return *std::next(std::begin(choices), between(0, static_cast<int>(std::size(choices)) - 1));
  }

 private:
  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

struct Violation {
  std::string invariant;
  std::string detail;
};

// A voluntary act: who does it, and when they last looked. They answer for nothing that struck later.
struct Act {
  std::string by;
  Duration informedAt{};
  bool eviction = false;
};

inline constexpr Duration longAgo = -1h;

// What all parts of one run share: time, chance, and the story so far.
class Stage {
 public:
  Stage(std::uint64_t seed, bool narrated) : dice(seed), narrated(narrated) {}

  Duration now() const { return clock.monotonic(); }

  template <class... Args>
  void tell(fmt::format_string<Args...> format, Args&&... args) {
    if (!narrated || violation) return;
    story += fmt::format("{:8.3f}  {}\n", static_cast<double>(now().count()) / 1000,
                         fmt::format(format, std::forward<Args>(args)...));
  }

  // The first violation ends the run.
  void report(Violation found) {
    tell("VIOLATION of \"{}\": {}", found.invariant, found.detail);
    if (!violation) violation = std::move(found);
  }

  testing::VirtualClock clock;
  Dice dice;
  const bool narrated;
  std::string story;
  std::optional<Violation> violation;
};

}  // namespace sw::sim
