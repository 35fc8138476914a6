#include "cli/paint.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace sw::cli {

bool onTerminal() { return isatty(STDOUT_FILENO) == 1; }

std::string painted(std::string_view text, Colour colour) {
  static const bool wanted = onTerminal() && std::getenv("NO_COLOR") == nullptr;
  return wanted && colour != Colour::None ? fmt::format("\x1b[{}m{}\x1b[0m", std::to_underlying(colour), text)
                                          : std::string(text);
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return text;
}

}  // namespace sw::cli
