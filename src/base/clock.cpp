#include "base/clock.hpp"

#include <fmt/chrono.h>

#include <ctime>

namespace sw {

Task<> Clock::sleep(Duration delay) {
  struct Sleep : std::suspend_always {
    void await_suspend(std::coroutine_handle<> sleeper) { timer = clock.after(delay, sleeper); }

    Clock& clock;
    Duration delay;
    Timer timer;
  };
  co_await Sleep{{}, *this, delay, nullptr};
}

Task<bool> Clock::poll(Duration limit, std::function<Task<bool>()> ask) {
  const Duration deadline = monotonic() + limit;
  for (Backoff pause{2ms, 50ms}; !co_await ask(); co_await sleep(pause.next())) {
    if (monotonic() >= deadline) co_return false;
  }
  co_return true;
}

std::string toRfc3339(Time time) {
  return fmt::format("{:%FT%TZ}",
                     fmt::gmtime(std::chrono::floor<std::chrono::seconds>(time.time_since_epoch()).count()));
}

std::optional<Time> fromRfc3339(std::string_view text) {
  std::string whole(text);
  if (const auto dot = whole.find('.'); dot != std::string::npos) {
    whole.erase(dot, whole.find_first_not_of("0123456789", dot + 1) - dot);
  }
  std::tm parts{};
  if (strptime(whole.c_str(), "%Y-%m-%dT%H:%M:%S%z", &parts) != whole.c_str() + whole.size()) return std::nullopt;
  const std::chrono::seconds offset(parts.tm_gmtoff);
  return Time(std::chrono::seconds(timegm(&parts)) - offset);
}

}  // namespace sw
