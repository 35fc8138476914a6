#pragma once

#include <string>

#include "base/result.hpp"

namespace sw {

// A file that does not exist is NotFound.
Result<std::string> readFile(const std::string& path);

}  // namespace sw
