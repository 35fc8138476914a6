#include "base/task.hpp"

#include "base/log.hpp"

namespace sw {

Task<> all(std::vector<Task<>> tasks) {
  for (auto& task : tasks) task.start();
  for (auto& task : tasks) co_await task;
}

// A coroutine that frees itself when it ends, and is on its scope's list for as long as it exists.
struct Scope::Child {
  struct promise_type {
    promise_type(Scope& scope, Task<>& /*task*/)
        : running(scope.running_),
          place(running.insert(running.end(), std::coroutine_handle<promise_type>::from_promise(*this))) {}
    ~promise_type() { running.erase(place); }

    Child get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }

    std::list<std::coroutine_handle<>>& running;
    std::list<std::coroutine_handle<>>::iterator place;
  };
};

Scope::Child Scope::adopt(Task<> task) {
  try {
    co_await task;
  } catch (const std::exception& exception) {
    log::error("a task threw", {{"error", exception.what()}});
    throw;
  }
}

void Scope::spawn(Task<> task) { adopt(std::move(task)); }

void Scope::cancel() {
  while (!running_.empty()) running_.back().destroy();
}

}  // namespace sw
