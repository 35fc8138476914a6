#pragma once

#include <string>
#include <vector>

#include "api/shape.hpp"

namespace sw::api {

// What sets one kind's CustomResourceDefinition apart from the others'.
struct Definition {
  std::string_view description;
  json::object ownSpec;  // The schema of the fields beyond those that every kind has.
  std::string_view scaleField;
  std::vector<std::string_view> sizeColumns;  // Fields of the spec for `kubectl get` to show.
  std::vector<Rule> rules;                    // Over the whole resource.
  bool hasTls = false;
};

Json customResourceDefinition(std::string_view kind, std::string_view plural, const Definition& definition);

}  // namespace sw::api
