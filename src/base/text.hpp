#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sw {

// The pieces between any of the separators, without the empty ones.
inline std::vector<std::string_view> split(std::string_view text [[clang::lifetimebound]],
                                           std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
    pieces.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    start += pieces.back().size();
  }
  return pieces;
}

inline std::optional<std::int64_t> toInteger(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

inline std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

// With `escape` before each of the special characters.
inline std::string escaped(std::string_view text, std::string_view special, char escape) {
  std::string result;
  for (const char letter : text) {
    if (special.contains(letter)) result += escape;
    result += letter;
  }
  return result;
}

// "9.1.0" as {9, 1, 0}, which orders versions.
inline std::vector<std::int64_t> versionParts(std::string_view version) {
  std::vector<std::int64_t> parts;
  for (const std::string_view part : split(version, ".-")) parts.push_back(toInteger(part).value_or(0));
  return parts;
}

}  // namespace sw
