#pragma once

#include <memory>
#include <vector>

#include "base/clock.hpp"
#include "base/task.hpp"

namespace sw {

// Lets tasks wait for "something changed". It remembers nothing: check the condition, then wait.
class Signal {
 public:
  explicit Signal(Clock& clock) : clock_(clock) {}

  // Wakes the present waiters through the clock, so none of them runs inside this call.
  void notify();

  // True if notified, false if the time ran out.
  Task<bool> wait(Duration timeout);

 private:
  struct Waiter;

  Clock& clock_;
  std::vector<std::weak_ptr<Waiter>> waiters_;
};

}  // namespace sw
