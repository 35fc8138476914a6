#include "base/task.hpp"

#include <gtest/gtest.h>

#include "base/signal.hpp"
#include "support/virtual_clock.hpp"

namespace sw {
namespace {

struct Tasks : ::testing::Test {
  Task<Result<int>> finishAfter(Duration delay, int value) {
    co_await clock.sleep(delay);
    finished.push_back(value);
    co_return value;
  }

  Task<> background(Duration delay, int value) { co_await finishAfter(delay, value); }

  Task<> throwAfter(Duration delay) {
    co_await clock.sleep(delay);
    throw std::runtime_error("broken");
  }

  template <class T, class... More>
  static std::vector<T> list(T first, More... more) {
    std::vector<T> tasks;
    tasks.push_back(std::move(first));
    (tasks.push_back(std::move(more)), ...);
    return tasks;
  }

  testing::VirtualClock clock;
  std::vector<int> finished;
};

Task<int> one() { co_return 1; }

Task<int> countTo(int limit) {
  int count = 0;
  while (count < limit) count += co_await one();
  co_return count;
}

TEST_F(Tasks, AMillionAwaitsThatNeverSuspendDoNotGrowTheStack) { EXPECT_EQ(clock.run(countTo(1'000'000)), 1'000'000); }

TEST_F(Tasks, DestroyingATaskCancelsWhatItAwaits) {
  {
    auto task = all(list(background(1s, 1), background(2s, 2), background(3s, 3)));
    task.start();
    clock.runFor(1s);
  }
  EXPECT_FALSE(clock.step());
  EXPECT_EQ(finished, std::vector{1});
}

TEST_F(Tasks, AllRunsConcurrentlyAndKeepsTheOrder) {
  const auto results = clock.run(all(list(finishAfter(3s, 1), finishAfter(1s, 2), finishAfter(2s, 3))));
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ((std::vector{*results[0], *results[1], *results[2]}), (std::vector{1, 2, 3}));
  EXPECT_EQ(clock.monotonic(), 3s);
}

TEST_F(Tasks, AnExceptionReachesTheAwaiterAndCancelsTheOthers) {
  EXPECT_THROW(clock.run(all(list(throwAfter(1s), background(2s, 1)))), std::runtime_error);
  EXPECT_FALSE(clock.step());
}

TEST_F(Tasks, WithinReturnsWhatIsOnTimeAndCancelsWhatIsLate) {
  EXPECT_EQ(clock.run(clock.within(2s, finishAfter(1s, 1))), 1);
  EXPECT_TRUE(failedWith(clock.run(clock.within(2s, finishAfter(3s, 2))), Error::Kind::Timeout));
  EXPECT_FALSE(clock.step());
  EXPECT_EQ(finished, std::vector{1});
}

TEST_F(Tasks, AScopeFreesFinishedTasksAndCancelsTheRest) {
  {
    Scope scope;
    scope.spawn(background(1s, 1));
    scope.spawn(background(2s, 2));
    clock.runFor(1s);
    EXPECT_EQ(scope.size(), 1);
  }
  EXPECT_FALSE(clock.step());
  EXPECT_EQ(finished, std::vector{1});
}

TEST_F(Tasks, AnExceptionThatLeavesAScopeIsLoggedAndEndsTheProcess) {
  Scope scope;
  scope.spawn(throwAfter(1s));
  EXPECT_DEATH(clock.step(), R"("level":"error","message":"a task threw","error":"broken")");
}

TEST_F(Tasks, ASignalWakesItsPresentWaitersButNeverInline) {
  Signal signal(clock);
  auto both = all(list(signal.wait(1min), signal.wait(1min)));
  both.start();
  signal.notify();
  EXPECT_FALSE(both.done());
  clock.runFor(0s);
  ASSERT_TRUE(both.done());
  EXPECT_EQ(both.result(), (std::vector{true, true}));
  EXPECT_FALSE(clock.run(signal.wait(1s)));
}

TEST_F(Tasks, AWaiterMayBeDestroyedAfterItWasNotifiedAndAfterItsSignal) {
  auto signal = std::make_unique<Signal>(clock);
  {
    auto notified = signal->wait(1min);
    notified.start();
    signal->notify();
    auto waiting = signal->wait(1min);
    waiting.start();
    signal.reset();
  }
  EXPECT_FALSE(clock.step());
}

TEST(Backoff, DoublesUpToItsCapUntilReset) {
  Backoff backoff{1s, 3s};
  EXPECT_EQ((std::vector{backoff.next(), backoff.next(), backoff.next(), backoff.next()}),
            (std::vector<Duration>{1s, 2s, 3s, 3s}));
  backoff.reset();
  EXPECT_EQ(backoff.next(), 1s);
}

}  // namespace
}  // namespace sw
