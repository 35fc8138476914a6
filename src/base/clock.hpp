#pragma once

#include <algorithm>
#include <chrono>
#include <coroutine>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/task.hpp"

namespace sw {

using namespace std::chrono_literals;

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

// A clock outlives its timers, and so every task that waits on it.
class Clock {
 public:
  struct Alarm {
    virtual ~Alarm() = default;
  };
  using Timer = std::unique_ptr<Alarm>;

  virtual ~Clock() = default;

  // The wall clock, for timestamps. It can jump.
  virtual Time now() const = 0;

  // The timers' clock, for measuring. It never jumps, and only differences mean anything.
  virtual Duration monotonic() const = 0;

  // Calls back once, never inline, unless the timer is destroyed first. The callback may destroy it.
  [[nodiscard]] virtual Timer after(Duration delay, std::function<void()> callback) = 0;

  Task<> sleep(Duration delay);

  // Asks again and again, ever less often, until the answer is yes. False if the limit passes first.
  Task<bool> poll(Duration limit, std::function<Task<bool>()> ask);

  // The task's result, or a Timeout once the limit has passed, which cancels the task.
  template <class T>
  Task<Result<T>> within(Duration limit, Task<Result<T>> task);
};

template <class T>
Task<Result<T>> Clock::within(Duration limit, Task<Result<T>> task) {
  struct Race {
    bool await_ready() const { return task.done(); }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> awaiter) {
      timer = clock.after(limit, awaiter);
      return task.await_suspend(awaiter);
    }
    Result<T> await_resume() {
      if (task.done()) return task.result();
      return fail("no answer within " + std::to_string(limit.count()) + " ms", Error::Kind::Timeout);
    }

    Clock& clock;
    Duration limit;
    Task<Result<T>> task;
    Timer timer;
  };
  co_return co_await Race{*this, limit, std::move(task), nullptr};
}

// In UTC and whole seconds, as Kubernetes writes it.
std::string toRfc3339(Time time);
// Drops any fraction of a second.
std::optional<Time> fromRfc3339(std::string_view text);

// Delays that double up to a cap.
class Backoff {
 public:
  Backoff(Duration first, Duration cap) : first_(first), cap_(cap), next_(first) {}

  Duration next() { return std::exchange(next_, std::min(next_ * 2, cap_)); }
  void reset() { next_ = first_; }

 private:
  Duration first_;
  Duration cap_;
  Duration next_;
};

}  // namespace sw
