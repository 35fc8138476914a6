// Plays the files in tests/stories, whose README gives the format.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <utility>

#include "unit/safety/scene.hpp"

namespace sw::safety {
namespace {

using Words = std::istream_iterator<std::string>;

// Commands about the whole cluster. False if `verb` is none of them.
bool arrange(Scene& scene, const std::string& verb, std::istream& words, std::ostream& out) {
  const auto number = [&] { return *std::istream_iterator<int>(words); };
  if (verb == "primaries" || verb == "sentinels") {
    const int count = number();
    const int copies = number();
    out << (scene = verb == "primaries" ? Scene::ofPrimaries(count, copies) : Scene::ofSentinels(copies, count));
  } else if (verb == "copy") {
    const Names names(Words(words), Words{});
    scene.addCopyOf(names.at(0), names.at(1));
  } else if (verb == "ephemeral") {
    scene.makeEphemeral();
  } else if (verb == "allow-downtime") {
    scene.budget.allowDowntime = true;
  } else if (verb == "max-unavailable") {
    scene.budget.limit.amount = number();
  } else if (verb == "wait") {
    scene.now += std::chrono::seconds(number());
  } else if (verb == "ledger") {
    out << scene.ledger;
  } else {
    return false;
  }
  return true;
}

void befall(Scene& scene, const std::string& verb, const MemberName& name, std::ostream& out) {
  static const std::map<std::string, Cause> requests{
      {"evict", Cause::Eviction}, {"roll", Cause::Roll}, {"retire", Cause::Retire}};
  static const std::map<std::string, void (Scene::*)(const MemberName&)> events{
      {"stop", &Scene::stop},      {"load", &Scene::lag},    {"sync", &Scene::heal},
      {"cut-off", &Scene::cutOff}, {"crash", &Scene::crash}, {"silence", &Scene::silence}};
  if (requests.contains(verb)) {
    out << name << ": " << scene.ask(name, requests.at(verb)) << '\n';
  } else if (events.contains(verb)) {
    (scene.*events.at(verb))(name);
  } else if (verb == "promote") {
    scene.promote(name, scene.survey.shardsOn(name).at(0)->name);
  } else if (verb == "unaccounted") {
    std::get<Unknown>(scene.member(name).sighting).accountedFor = false;
  } else {
    ADD_FAILURE() << "no such command: " << verb;
  }
}

// The story, with what really happens in place of each expected output.
std::string retell(const std::string& story) {
  Scene scene;
  std::istringstream lines(story);
  std::ostringstream told;
  std::ostringstream output;
  for (std::string line; std::getline(lines, line);) {
    told << line << '\n';
    std::istringstream words(line);
    std::string verb;
    if (!(words >> verb) || verb == "#") continue;
    if (verb == "----") {
      told << std::exchange(output, {}).str();
      while (lines.peek() != '\n' && std::getline(lines, line)) continue;
    } else if (!arrange(scene, verb, words, output)) {
      for (const MemberName& name : Names(Words(words), Words{})) befall(scene, verb, name, output);
    }
    scene.settle();
  }
  EXPECT_EQ(output.str(), "") << "the last commands have no ----";
  return told.str();
}

Names titles() {
  Names found;
  for (const auto& file : std::filesystem::directory_iterator(TEST_DATA "/../stories")) {
    if (file.path().extension() == ".txt") found.push_back(file.path().stem());
  }
  std::ranges::sort(found);
  return found;
}

struct Story : testing::TestWithParam<std::string> {};

TEST_P(Story, HappensAsWritten) {
  const std::string path = TEST_DATA "/../stories/" + GetParam() + ".txt";
  const std::string written = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  const std::string told = retell(written);
  if (std::getenv("REWRITE_STORIES") != nullptr) {
    std::ofstream(path) << told;
  } else {
    EXPECT_EQ(written, told);
  }
}

INSTANTIATE_TEST_SUITE_P(Gate, Story, testing::ValuesIn(titles()), [](const auto& story) { return story.param; });

}  // namespace
}  // namespace sw::safety
