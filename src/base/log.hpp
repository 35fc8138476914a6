#pragma once

#include <initializer_list>
#include <string_view>

// One line of JSON for each entry, on standard error.
namespace sw::log {

enum class Level { Info, Warn, Error, Off };

struct Field {
  std::string_view key;
  std::string_view value;
};
using Fields = std::initializer_list<Field>;

void setLevel(Level level);

void info(std::string_view message, Fields fields = {});
void warn(std::string_view message, Fields fields = {});
void error(std::string_view message, Fields fields = {});

}  // namespace sw::log
