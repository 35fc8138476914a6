#pragma once

#include <string>
#include <string_view>

namespace sw {

// Safe in any part of a URL.
std::string urlEncoded(std::string_view text);

}  // namespace sw
