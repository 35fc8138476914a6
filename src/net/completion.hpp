#pragma once

#include <boost/system/error_code.hpp>
#include <coroutine>
#include <memory>

namespace sw::net {

// Awaits an Asio operation: `start` gets the handler, and the result is the error code. If the task is destroyed,
// the handler finds nobody to resume. The operation may outlive the task, so it must borrow no buffer from it.
template <class Start>
class Completion : public std::suspend_always {
 public:
  explicit Completion(Start start) : start_(std::move(start)) {}

  void await_suspend(std::coroutine_handle<> task) {
    state_->task = task;
    start_([weak = std::weak_ptr(state_)](boost::system::error_code error, auto&&... /*rest*/) {
      if (const auto state = weak.lock()) {
        state->error = error;
        state->task.resume();
      }
    });
  }
  boost::system::error_code await_resume() const { return state_->error; }

 private:
  struct State {
    std::coroutine_handle<> task;
    boost::system::error_code error;
  };

  Start start_;
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace sw::net
