#include "base/json.hpp"

#include <boost/json/parse.hpp>

namespace sw {

Result<Json> parseJson(std::string_view document) {
  json::parse_options options;
  options.max_depth = 100;  // The default of 32 is too few for managed fields and schemas.
  json::error_code error;
  Json value = json::parse(document, error, {}, options);
  if (error) return fail("invalid JSON: " + error.message());
  return value;
}

json::object toObject(const StringMap& map) {
  json::object object;
  for (const auto& [key, value] : map) object[key] = value;
  return object;
}

const Json& detail::child(const Json& value, std::string_view key) {
  static const Json null;
  const Json* found = fields(value).if_contains(key);
  return found ? *found : null;
}

std::string text(const Json& value) { return value.is_string() ? std::string(value.get_string()) : ""; }

std::int64_t number(const Json& value) {
  json::error_code error;
  const auto exact = value.to_number<std::int64_t>(error);
  return error ? 0 : exact;
}

bool flag(const Json& value) { return value.is_bool() && value.get_bool(); }

const json::array& items(const Json& value) {
  static const json::array none;
  return value.is_array() ? value.get_array() : none;
}

const json::object& fields(const Json& value) {
  static const json::object none;
  return value.is_object() ? value.get_object() : none;
}

StringMap stringMap(const Json& value) {
  StringMap map;
  for (const auto& field : fields(value)) map.emplace(field.key(), text(field.value()));
  return map;
}

}  // namespace sw
