#include "net/loop.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>

#include "net/completion.hpp"

namespace sw::net {
namespace {

namespace asio = boost::asio;

class SteadyAlarm : public Clock::Alarm {
 public:
  SteadyAlarm(asio::io_context& context, Duration delay, std::function<void()> callback)
      : callback_(std::make_shared<std::function<void()>>(std::move(callback))), timer_(context, delay) {
    // Asio cannot cancel a timer whose handler is already queued, so the handler checks that we still exist.
    timer_.async_wait([weak = std::weak_ptr(callback_)](boost::system::error_code) {
      if (const auto due = weak.lock()) (*due)();
    });
  }

 private:
  std::shared_ptr<std::function<void()>> callback_;
  asio::steady_timer timer_;
};

}  // namespace

Loop::Loop() : context_(std::make_unique<asio::io_context>(1)) {
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes without MSG_NOSIGNAL.
}

Loop::~Loop() = default;

void Loop::run(Task<> main) {
  context_->restart();
  const auto keepRunning = asio::make_work_guard(*context_);
  main.start();
  while (!main.done()) context_->run_one();
  main.result();
}

Task<> Loop::terminationSignal() {
  asio::signal_set signals(*context_, SIGTERM, SIGINT);
  co_await Completion([&](auto handler) { signals.async_wait(std::move(handler)); });
}

Time Loop::now() const { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

Duration Loop::monotonic() const {
  return std::chrono::floor<Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

Clock::Timer Loop::after(Duration delay, std::function<void()> callback) {
  return std::make_unique<SteadyAlarm>(*context_, delay, std::move(callback));
}

}  // namespace sw::net
