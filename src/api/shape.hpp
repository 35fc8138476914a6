#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/clock.hpp"
#include "base/json.hpp"

// A type's shape lists its fields once. Reading JSON, writing it and the CRD's schema all follow from that list.
namespace sw::api {

// A number or a string, as written.
struct Scalar {
  std::string text;

  bool operator==(const Scalar&) const = default;
};

// A CEL rule that the API server enforces.
struct Rule {
  std::string holds;
  std::string message;
};

enum class Need { Optional, Required, Defaulted };

// What the schema says of a field beyond its type.
struct Terms {
  Need need = Need::Optional;
  json::object keywords;
  std::vector<Rule> rules;
};

template <class S>
struct Field {
  template <class T>
  Field(std::string_view name, T S::* member, std::string_view description, Terms terms = {});
  template <class Base>
  Field(const Field<Base>& base)
      : name(base.name),
        description(base.description),
        terms(base.terms),
        schema(base.schema),
        read(base.read),
        write(base.write) {}

  std::string_view name;
  std::string_view description;
  Terms terms;
  json::object (*schema)();
  std::function<void(S&, const Json&)> read;
  std::function<Json(const S&)> write;
};

template <class S>
struct Shape {
  std::vector<Field<S>> fields;
  std::vector<Rule> rules;
};

// The fields of a base, and then a struct's own.
template <class S, class Base>
std::vector<Field<S>> extend(const Shape<Base>& base, std::vector<Field<S>> own) {
  own.insert(own.begin(), base.fields.begin(), base.fields.end());
  return own;
}

// Specialised for each struct, and for each enum with its enumerators' names in order.
template <class S>
const Shape<S>& shape();
template <class E>
const std::vector<std::string_view>& names();

void addRules(json::object& schema, const std::vector<Rule>& rules);
void addProperty(json::object& schema, std::string_view name, json::object property, std::string_view description,
                 const Terms& terms, const Json& initial);

template <class T>
struct Codec {
  static T read(const Json& json) {
    T value{};
    for (const Field<T>& field : shape<T>().fields) {
      if (const Json& found = at(json, field.name); !found.is_null()) field.read(value, found);
    }
    return value;
  }
  static Json write(const T& value) {
    json::object object;
    for (const Field<T>& field : shape<T>().fields) {
      if (Json written = field.write(value); !written.is_null()) object[field.name] = std::move(written);
    }
    return object;
  }
  static json::object schema() {
    json::object schema{{"type", "object"}};
    for (const Field<T>& field : shape<T>().fields) {
      addProperty(schema, field.name, field.schema(), field.description, field.terms, field.write(T{}));
    }
    addRules(schema, shape<T>().rules);
    return schema;
  }
};

template <class T>
T read(const Json& json) {
  return Codec<T>::read(json);
}
template <class T>
Json write(const T& value) {
  return Codec<T>::write(value);
}
template <class T>
json::object schemaOf() {
  return Codec<T>::schema();
}

template <class S>
template <class T>
Field<S>::Field(std::string_view name, T S::* member, std::string_view description, Terms terms)
    : name(name),
      description(description),
      terms(std::move(terms)),
      schema(&schemaOf<T>),
      read([member](S& owner, const Json& json) { owner.*member = api::read<T>(json); }),
      write([member](const S& owner) { return api::write(owner.*member); }) {}

enum class NodeIndex : std::int32_t {};

template <class T>
concept Number = (std::is_integral_v<T> && !std::is_same_v<T, bool>) || std::is_same_v<T, NodeIndex>;

template <Number T>
struct Codec<T> {
  static T read(const Json& json) { return static_cast<T>(number(json)); }
  static Json write(T value) { return static_cast<std::int64_t>(value); }
  static json::object schema() { return {{"type", "integer"}, {"format", sizeof(T) == 8 ? "int64" : "int32"}}; }
};

template <class E>
  requires(std::is_enum_v<E> && !Number<E>)
struct Codec<E> {
  static E read(const Json& json) {
    const auto found = std::ranges::find(names<E>(), text(json));
    return found == names<E>().end() ? E{} : static_cast<E>(found - names<E>().begin());
  }
  static Json write(E value) { return Json(names<E>().at(std::to_underlying(value))); }
  static json::object schema() {
    return {{"type", "string"}, {"enum", json::array(names<E>().begin(), names<E>().end())}};
  }
};

template <class T>
struct Codec<std::optional<T>> {
  static std::optional<T> read(const Json& json) { return api::read<T>(json); }
  static Json write(const std::optional<T>& value) { return value ? api::write(*value) : Json(); }
  static json::object schema() { return schemaOf<T>(); }
};

template <class T>
struct Codec<std::vector<T>> {
  static std::vector<T> read(const Json& json) {
    std::vector<T> values;
    for (const Json& item : items(json)) values.push_back(api::read<T>(item));
    return values;
  }
  static Json write(const std::vector<T>& values) {
    json::array array;
    for (const T& value : values) array.push_back(api::write(value));
    return values.empty() ? Json() : Json(std::move(array));
  }
  static json::object schema() { return {{"type", "array"}, {"items", schemaOf<T>()}}; }
};

template <class T>
struct Codec<std::map<std::string, T>> {
  static std::map<std::string, T> read(const Json& json) {
    std::map<std::string, T> values;
    for (const auto& [key, value] : fields(json)) values.emplace(key, api::read<T>(value));
    return values;
  }
  static Json write(const std::map<std::string, T>& values) {
    json::object object;
    for (const auto& [key, value] : values) object[key] = api::write(value);
    return values.empty() ? Json() : Json(std::move(object));
  }
  static json::object schema() { return {{"type", "object"}, {"additionalProperties", schemaOf<T>()}}; }
};

template <>
struct Codec<bool> {
  static bool read(const Json& json) { return flag(json); }
  static Json write(bool value) { return value; }
  static json::object schema() { return {{"type", "boolean"}}; }
};

template <>
struct Codec<std::string> {
  static std::string read(const Json& json) { return text(json); }
  static Json write(const std::string& value) { return value.empty() ? Json() : Json(value); }
  static json::object schema() { return {{"type", "string"}}; }
};

template <>
struct Codec<Scalar> {
  static Scalar read(const Json& json) { return {json.is_string() ? text(json) : serialize(json)}; }
  static Json write(const Scalar& value) { return Json(value.text); }
  static json::object schema() { return {{"x-kubernetes-int-or-string", true}}; }
};

template <>
struct Codec<Time> {
  static Time read(const Json& json) { return fromRfc3339(text(json)).value_or(Time{}); }
  static Json write(Time value) { return Json(toRfc3339(value)); }
  static json::object schema() { return {{"type", "string"}, {"format", "date-time"}}; }
};

// An object of any content.
template <>
struct Codec<Json> {
  static Json read(const Json& json) { return json; }
  static Json write(const Json& value) { return value; }
  static json::object schema() { return {{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}}; }
};

}  // namespace sw::api
