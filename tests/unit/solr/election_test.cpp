#include "engines/solr/election.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace sw::solr {
namespace {

// Solr's PeerSync, for logs that end with the same update: the newest fifth of the candidate's log must reach into the
// newest four fifths of the other's.
bool isElected(std::size_t candidate, std::size_t other) { return candidate > 0 && candidate / 5 <= 4 * other / 5; }

TEST(Election, PaddedLogsLetTheHeirLead) {
  constexpr std::size_t kept = 100;
  for (std::size_t heirs = 0; heirs <= kept; ++heirs) {
    for (std::size_t other = 0; other <= kept; ++other) {
      const std::size_t padding = paddingFor(heirs, std::min(heirs, other));
      ASSERT_TRUE(isElected(std::min(heirs + padding, kept), std::min(other + padding, kept))) << heirs << ' ' << other;
    }
  }
}

TEST(Election, LogsOfLikeLengthAreLeftAlone) {
  EXPECT_EQ(paddingFor(100, 34), 0);
  EXPECT_EQ(paddingFor(1, 1), 0);
}

}  // namespace
}  // namespace sw::solr
