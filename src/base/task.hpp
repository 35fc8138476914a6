#pragma once

#include <coroutine>
#include <cstddef>
#include <exception>
#include <list>
#include <optional>
#include <utility>
#include <vector>

namespace sw {

namespace detail {

template <class T>
struct Returns {
  void return_value(T returned) { value.emplace(std::move(returned)); }
  T take() { return std::move(*value); }

  std::optional<T> value;
};

template <>
struct Returns<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

// A coroutine that starts when it is awaited. Destroying a suspended task cancels it, with all that it awaits.
// So whatever arranges to resume a coroutine must undo that in its destructor.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type : detail::Returns<T> {
    struct ResumeAwaiter : std::suspend_always {
      std::coroutine_handle<> await_suspend(Handle finished) noexcept { return finished.promise().awaiter; }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    ResumeAwaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() { exception = std::current_exception(); }

    std::coroutine_handle<> awaiter = std::noop_coroutine();
    std::exception_ptr exception;
    bool started = false;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // Runs the task up to its first suspension. It carries on by itself, and may still be awaited.
  void start() { await_suspend(std::noop_coroutine()).resume(); }
  bool done() const { return handle_.done(); }

  // What a task that is done returned or threw. It can be taken once.
  T result() {
    if (handle_.promise().exception) std::rethrow_exception(handle_.promise().exception);
    return handle_.promise().take();
  }

  bool await_ready() const { return done(); }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> awaiter) {
    handle_.promise().awaiter = awaiter;
    if (std::exchange(handle_.promise().started, true)) return std::noop_coroutine();
    return handle_;
  }
  T await_resume() { return result(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// Runs the tasks concurrently. The results are in the tasks' order.
template <class T>
Task<std::vector<T>> all(std::vector<Task<T>> tasks) {
  for (auto& task : tasks) task.start();
  std::vector<T> results;
  results.reserve(tasks.size());
  for (auto& task : tasks) results.push_back(co_await task);
  co_return results;
}

Task<> all(std::vector<Task<>> tasks);

// Owns tasks that nobody awaits, and cancels them when it is destroyed. Declare it after whatever they use, and do
// not destroy it from one of them.
class Scope {
 public:
  Scope() = default;
  Scope(Scope&&) = delete;
  ~Scope() { cancel(); }

  // Starts the task at once. An exception that escapes it ends the process.
  void spawn(Task<> task);
  void cancel();
  std::size_t size() const { return running_.size(); }

 private:
  struct Child;
  Child adopt(Task<> task);

  std::list<std::coroutine_handle<>> running_;
};

}  // namespace sw
