// Times the gate on the members of a large cluster, for `./dev bench gate`.
#include "safety/gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace {

using namespace sw::safety;

Survey clusterOf(int members, int shards) {
  Survey survey;
  std::vector<MemberName> names;
  for (int index = 0; index < members; ++index) {
    names.push_back(fmt::format("search-solr-n{}", index));
    survey.members[names.back()] = {.sighting = Known{.joined = true}, .presence = Presence::Ready};
  }
  std::minstd_rand dice(1);
  for (int index = 0; index < shards; ++index) {
    Shard& shard = survey.shards.emplace_back(fmt::format("collection{}/shard1", index));
    std::ranges::shuffle(names, dice);
    for (shard.wanted = 0; shard.wanted < 3; ++shard.wanted)
      shard.copies.push_back({names[shard.wanted], Sync::InSync, shard.wanted == 0});
  }
  return survey;
}

}  // namespace

int main() try {
  for (const int members : {3, 30, 100}) {
    const Survey survey = clusterOf(members, 5000);
    std::vector<double> times;
    for (const auto& [name, member] : survey.members) {
      const auto began = std::chrono::steady_clock::now();
      if (!std::holds_alternative<HandOver>(judge(survey, {}, {}, {name}))) return 1;
      times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
    }
    std::ranges::sort(times);
    fmt::print("  {:3} members   median {:5.1f} ms   slowest {:5.1f} ms\n", members, times[times.size() / 2],
               times.back());
  }
  return 0;
} catch (const std::exception&) {
  return 1;
}
