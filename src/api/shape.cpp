#include "api/shape.hpp"

namespace sw::api {
namespace {

json::array& arrayAt(json::object& object, std::string_view key) {
  Json& value = object[key];
  return value.is_array() ? value.as_array() : value.emplace_array();
}

}  // namespace

void addRules(json::object& schema, const std::vector<Rule>& rules) {
  for (const Rule& rule : rules) {
    arrayAt(schema, "x-kubernetes-validations")
        .push_back(json::object{{"rule", rule.holds}, {"message", rule.message}});
  }
}

void addProperty(json::object& schema, std::string_view name, json::object property, std::string_view description,
                 const Terms& terms, const Json& initial) {
  property["description"] = description;
  for (const auto& [keyword, value] : terms.keywords) property[keyword] = value;
  if (terms.need == Need::Defaulted) property["default"] = initial.is_object() ? Json(json::object{}) : initial;
  if (terms.need == Need::Required) arrayAt(schema, "required").emplace_back(name);
  addRules(property, terms.rules);
  Json& properties = schema["properties"];
  (properties.is_object() ? properties.as_object() : properties.emplace_object())[name] = std::move(property);
}

}  // namespace sw::api
