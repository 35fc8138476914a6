#pragma once

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace sw {

namespace json = boost::json;
using Json = json::value;
using StringMap = std::map<std::string, std::string>;
using json::serialize;

Result<Json> parseJson(std::string_view document);
json::object toObject(const StringMap& map);

// These follow a path of keys and never throw: what is missing or of another type reads as null, "", 0, false or empty.

namespace detail {
const Json& child(const Json& value, std::string_view key);
}

const Json& at(const Json& value [[clang::lifetimebound]], const auto&... keys) {
  const Json* found = &value;
  ((found = &detail::child(*found, keys)), ...);
  return *found;
}

std::string text(const Json& value);
std::int64_t number(const Json& value);
bool flag(const Json& value);
const json::array& items(const Json& value [[clang::lifetimebound]]);
const json::object& fields(const Json& value [[clang::lifetimebound]]);
StringMap stringMap(const Json& value);

std::string text(const Json& value, const auto&... keys) { return text(at(value, keys...)); }
std::int64_t number(const Json& value, const auto&... keys) { return number(at(value, keys...)); }
bool flag(const Json& value, const auto&... keys) { return flag(at(value, keys...)); }
const json::array& items(const Json& value [[clang::lifetimebound]], const auto&... keys) {
  return items(at(value, keys...));
}
const json::object& fields(const Json& value [[clang::lifetimebound]], const auto&... keys) {
  return fields(at(value, keys...));
}
StringMap stringMap(const Json& value, const auto&... keys) { return stringMap(at(value, keys...)); }

}  // namespace sw
