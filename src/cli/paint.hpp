#pragma once

#include <string>
#include <string_view>

namespace sw::cli {

// As ANSI numbers them.
enum class Colour { None = 0, Bold = 1, Red = 31, Green = 32, Yellow = 33 };

bool onTerminal();

// In colour only on a terminal, and unless NO_COLOR is set.
std::string painted(std::string_view text, Colour colour);

// A shard's name or a server's error is not ours, and must not drive the terminal.
std::string printable(std::string text);

}  // namespace sw::cli
