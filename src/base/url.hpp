#pragma once

#include <map>
#include <string>
#include <string_view>

namespace sw {

// Safe in any part of a URL.
std::string urlEncoded(std::string_view text);

// "a=1&b=2"
std::string queryString(const std::map<std::string, std::string>& parameters);

}  // namespace sw
