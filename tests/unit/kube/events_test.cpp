#include "kube/events.hpp"

#include <gtest/gtest.h>

#include "support/virtual_clock.hpp"

namespace sw::kube {
namespace {

struct Events : ::testing::Test, Api {
  Task<Result<Json>> send(Request request) override {
    created.push_back(request);
    co_await clock.sleep(1s);
    co_return request.body;
  }

  Task<Result<>> watch(Ref /*collection*/, std::string /*selector*/, std::string /*version*/,
                       std::function<void(const WatchEvent&)> /*report*/) override {
    co_return fail("recording needs no watch");
  }

  void record(std::string message) {
    recorder.record({pods, "db", "a"}, "uid", EventRecorder::Type::Warning, "Stalled", std::move(message));
  }

  testing::VirtualClock clock;
  std::vector<Request> created;
  EventRecorder recorder{*this, clock, "operator-1"};
};

TEST_F(Events, EachHasItsOwnNameAndPointsAtItsObject) {
  record("one");
  record("two");
  ASSERT_EQ(created.size(), 2);
  EXPECT_NE(created[0].ref, created[1].ref);
  EXPECT_EQ(text(created[0].body, "metadata", "name"), created[0].ref.name);
  EXPECT_EQ(text(created[0].body, "involvedObject", "uid"), "uid");
  EXPECT_EQ(text(created[0].body, "type"), "Warning");
}

TEST_F(Events, ARepeatIsHeldBackForTenMinutes) {
  record("same");
  clock.runFor(9min);
  record("same");
  EXPECT_EQ(created.size(), 1);
  clock.runFor(1min);
  record("same");
  EXPECT_EQ(created.size(), 2);
}

TEST_F(Events, AFloodIsDroppedAndWhatWasDroppedCanBeRecordedLater) {
  for (int i = 0; i < 100; ++i) record(std::to_string(i));
  EXPECT_EQ(created.size(), 64);
  clock.runFor(1s);
  record("99");
  EXPECT_EQ(created.size(), 65);
}

}  // namespace
}  // namespace sw::kube
