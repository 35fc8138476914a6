#pragma once

#include <memory>

#include "base/clock.hpp"
#include "base/task.hpp"

namespace boost::asio {
class io_context;
}

namespace sw::net {

// The process's event loop and real clock. It outlives every task and socket.
class Loop : public Clock {
 public:
  Loop();
  ~Loop() override;

  // Returns when `main` ends, or throws what it threw.
  void run(Task<> main);

  // The same for a task that returns something.
  template <class T>
  T finish(Task<T> main) {
    std::optional<T> returned;
    run([](Task<T> task, std::optional<T>& into) -> Task<> { into.emplace(co_await task); }(std::move(main), returned));
    return *std::move(returned);
  }

  // Ends at SIGTERM or SIGINT. Unless a task waits here, they end the process as usual.
  Task<> terminationSignal();

  boost::asio::io_context& context() { return *context_; }

  Time now() const override;
  Duration monotonic() const override;
  Timer after(Duration delay, std::function<void()> callback) override;

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

}  // namespace sw::net
