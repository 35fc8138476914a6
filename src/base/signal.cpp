#include "base/signal.hpp"

namespace sw {

struct Signal::Waiter {
  std::coroutine_handle<> task;
  Clock::Timer timer;
  bool notified = false;
};

void Signal::notify() {
  for (const auto& entry : std::exchange(waiters_, {})) {
    if (const auto waiter = entry.lock()) {
      waiter->notified = true;
      waiter->timer = clock_.after(0ms, waiter->task);
    }
  }
}

Task<bool> Signal::wait(Duration timeout) {
  struct Wait : std::suspend_always {
    void await_suspend(std::coroutine_handle<> task) {
      waiter = std::make_shared<Waiter>(task, signal.clock_.after(timeout, task));
      std::erase_if(signal.waiters_, [](const auto& entry) { return entry.expired(); });
      signal.waiters_.push_back(waiter);
    }
    bool await_resume() const { return waiter->notified; }

    Signal& signal;
    Duration timeout;
    std::shared_ptr<Waiter> waiter;
  };
  co_return co_await Wait{{}, *this, timeout, nullptr};
}

}  // namespace sw
