#pragma once

#include <optional>
#include <string>

#include "base/json.hpp"

namespace sw::clickhouse {

// A configuration file. A list repeats its element, and a key that begins with @ is an attribute.
std::string toXml(const json::object& settings);

// The first key, at any depth, that cannot be the name of an element.
std::optional<std::string> unfitName(const Json& settings);

}  // namespace sw::clickhouse
