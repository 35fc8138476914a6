#include "base/log.hpp"

#include <fmt/chrono.h>

#include <cstdio>

#include "base/json.hpp"

namespace sw::log {
namespace {

Level threshold = Level::Info;

std::string timestamp() {
  const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(now / 1000), now % 1000);
}

void write(Level level, std::string_view levelName, std::string_view message, Fields fields) {
  if (level < threshold) return;
  json::object entry{{"time", timestamp()}, {"level", levelName}, {"message", message}};
  for (const auto& [key, value] : fields) entry[key] = value;
  std::fputs((serialize(entry) + '\n').c_str(), stderr);
}

}  // namespace

void setLevel(Level level) { threshold = level; }

void info(std::string_view message, Fields fields) { write(Level::Info, "info", message, fields); }
void warn(std::string_view message, Fields fields) { write(Level::Warn, "warn", message, fields); }
void error(std::string_view message, Fields fields) { write(Level::Error, "error", message, fields); }

}  // namespace sw::log
