#include "base/yaml.hpp"

#include <yaml-cpp/yaml.h>

namespace sw {
namespace {

constexpr int maxDepth = 100;
constexpr int maxValues = 1'000'000;

// Aliases can form a cycle or multiply, hence the two limits.
Json toJson(const YAML::Node& node, int depth, int& values) {
  if (depth > maxDepth || ++values > maxValues) throw YAML::Exception(node.Mark(), "the document is too complex");
  if (node.IsMap()) {
    json::object object;
    for (const auto& field : node) object[field.first.Scalar()] = toJson(field.second, depth + 1, values);
    return object;
  }
  if (node.IsSequence()) {
    json::array array;
    for (const auto& item : node) array.push_back(toJson(item, depth + 1, values));
    return array;
  }
  if (!node.IsScalar()) return nullptr;
  if (const bool unquoted = node.Tag() == "?"; unquoted) {
    if (auto typed = parseJson(node.Scalar())) return *std::move(typed);
  }
  return json::string(node.Scalar());
}

// Kubernetes reads YAML 1.1, in which `no`, `0x1f`, `1_000` and `.5` are not strings.
void emitString(YAML::Emitter& out, const std::string& string) {
  bool boolean = false;
  if (string.find_first_of("0123456789+-.") == 0 || YAML::convert<bool>::decode(YAML::Node(string), boolean)) {
    out << YAML::DoubleQuoted;
  }
  out << string;
}

void emit(YAML::Emitter& out, const Json& value) {
  if (const auto* object = value.if_object()) {
    out << (object->empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const auto& field : *object) {
      emitString(out, field.key());
      emit(out, field.value());
    }
    out << YAML::EndMap;
  } else if (const auto* array = value.if_array()) {
    out << (array->empty() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const auto& item : *array) emit(out, item);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    emitString(out, text(value));
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << serialize(value);
  }
}

}  // namespace

Result<Json> parseYaml(std::string_view document) {
  try {
    int values = 0;
    return toJson(YAML::Load(std::string(document)), 0, values);
  } catch (const YAML::Exception& exception) {
    return fail("invalid YAML on line " + std::to_string(exception.mark.line + 1) + ": " + exception.msg);
  }
}

std::string toYaml(const Json& value) {
  YAML::Emitter out;
  emit(out, value);
  return std::string(out.c_str()) + '\n';
}

}  // namespace sw
