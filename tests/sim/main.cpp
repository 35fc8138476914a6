#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>

#include "base/log.hpp"
#include "sim/chaos.hpp"

namespace {

using sw::sim::runSeed;
using sw::sim::Violation;

struct Options {
  std::uint64_t first = 1;
  std::uint64_t seeds = 2000;
  unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
  bool keepGoing = false;
};

int replay(std::uint64_t seed) {
  const sw::sim::Outcome outcome = runSeed(seed, true);
  fmt::print("{}seed {} {}\n", outcome.story, seed, outcome.violation ? "fails" : "passes");
  return outcome.violation ? 1 : 0;
}

int search(const Options& options) {
  const auto began = std::chrono::steady_clock::now();
  std::atomic<std::uint64_t> taken = 0;
  std::atomic<std::uint64_t> finished = 0;
  std::mutex mutex;
  std::map<std::uint64_t, Violation> failures;
  const auto work = [&] {
    for (std::uint64_t offset = 0; (offset = taken++) < options.seeds; ++finished) {
      const auto violation = runSeed(options.first + offset, false).violation;
      if (!violation) continue;
      const std::scoped_lock lock(mutex);
      failures[options.first + offset] = *violation;
      if (!options.keepGoing) taken = options.seeds;
    }
  };
  std::vector<std::jthread> workers(options.jobs);
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;

  if (!failures.empty() && !options.keepGoing) replay(failures.begin()->first);
  for (const auto& [seed, violation] : failures) {
    fmt::print("seed {} violates \"{}\": {}\n", seed, violation.invariant, violation.detail);
  }
  fmt::print("{} seeds in {:.1f} s ({:.0f} a second), {} failed\n", finished.load(), took.count(),
             static_cast<double>(finished) / took.count(), failures.size());
  return failures.empty() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  std::optional<std::uint64_t> seed;
  CLI::App app("Runs the operator against a simulated Kubernetes and database, one run for each seed.");
  app.option_defaults()->always_capture_default();
  app.add_option("--first", options.first, "The first seed");
  app.add_option("--seeds", options.seeds, "How many seeds to run")->check(CLI::PositiveNumber);
  app.add_option("--jobs", options.jobs, "How many to run at once")->check(CLI::PositiveNumber);
  app.add_flag("--keep-going", options.keepGoing,
               "List every seed that fails, instead of telling the first one's story");
  app.add_option("--replay", seed, "Run this one seed, and tell its story");
  CLI11_PARSE(app, argc, argv);
  sw::log::setLevel(sw::log::Level::Off);
  return seed ? replay(*seed) : search(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
