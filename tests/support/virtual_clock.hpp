#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>

#include "base/clock.hpp"

namespace sw::testing {

// Time that passes only when told to. Timers fire in order of time, then of creation.
class VirtualClock : public Clock {
 public:
  static constexpr Time start = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1);

  VirtualClock() = default;
  VirtualClock(VirtualClock&&) = delete;

  Time now() const override { return start + elapsed_; }
  Duration monotonic() const override { return elapsed_; }

  Timer after(Duration delay, std::function<void()> callback) override {
    const Turn turn{elapsed_ + std::max(delay, 0ms), created_++};
    queue_.emplace(turn, std::move(callback));
    return std::make_unique<Pending>(queue_, turn);
  }

  // Jumps to the next timer and fires it. False if there is none.
  bool step() {
    if (queue_.empty()) return false;
    const auto next = queue_.extract(queue_.begin());
    elapsed_ = next.key().first;
    next.mapped()();
    return true;
  }

  void runFor(Duration span) {
    const Duration end = elapsed_ + span;
    while (!queue_.empty() && queue_.begin()->first.first <= end) step();
    elapsed_ = end;
  }

  // Lets time pass until the task is done.
  template <class T>
  T run(Task<T> task) {
    task.start();
    while (!task.done()) {
      if (!step()) throw std::logic_error("the task waits for something that cannot happen");
    }
    return task.result();
  }

 private:
  using Turn = std::pair<Duration, std::uint64_t>;
  using Queue = std::map<Turn, std::function<void()>>;

  struct Pending : Alarm {
    Pending(Queue& queue, Turn turn) : queue(queue), turn(turn) {}
    ~Pending() override { queue.erase(turn); }

    Queue& queue;
    Turn turn;
  };

  Duration elapsed_{};
  std::uint64_t created_ = 0;
  Queue queue_;
};

}  // namespace sw::testing
