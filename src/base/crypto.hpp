#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace sw {

std::string sha1(std::string_view bytes);
std::string sha256(std::string_view bytes);
std::string sha256Hex(std::string_view bytes);

// 48 hexadecimal digits, fit for a password.
std::string randomToken();

std::string toBase64(std::string_view bytes);
Result<std::string> fromBase64(std::string_view encoded);

}  // namespace sw
