#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/result.hpp"

namespace sw {

// Reads the first document. An unquoted scalar is a number or a boolean where JSON would take it for one.
Result<Json> parseYaml(std::string_view document);

// Block style, with keys in their order and a final newline.
std::string toYaml(const Json& value);

}  // namespace sw
