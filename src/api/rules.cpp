#include "api/rules.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace sw::api {

std::vector<Rule> controlledKeys(std::string_view keys) {
  std::vector<Rule> rules;
  for (const std::string_view key : split(keys, " ")) {
    rules.push_back({fmt::format("!('{}' in self)", key), fmt::format("{} is controlled by the operator", key)});
  }
  return rules;
}

// CEL sees only declared fields, so each controlled key is declared, with a rule that nothing meets.
Terms nestedConfig(std::string_view controlled) {
  Terms terms;
  for (const std::string_view entry : split(controlled, " ")) {
    const auto pathAndType = split(entry, ":");
    json::object* schema = &terms.keywords;
    for (const std::string_view key : split(pathAndType[0], ".")) {
      Json& property = schema->emplace("properties", json::object{}).first->value().as_object()[key];
      if (property.is_null()) property = schemaOf<Json>();
      schema = &property.as_object();
    }
    if (pathAndType[1] != "object") *schema = {{"type", pathAndType[1]}};
    addRules(*schema, {{"false", fmt::format("{} is controlled by the operator", pathAndType[0])}});
  }
  return terms;
}

std::string versionPart(std::string_view version, int part) {
  return fmt::format("int({}.split('.')[{}])", version, part);
}

Rule versionChange(std::string_view holds, std::string message) {
  const std::string test = fmt::format(fmt::runtime(holds), fmt::arg("major", versionPart("self.spec.version", 0)),
                                       fmt::arg("minor", versionPart("self.spec.version", 1)),
                                       fmt::arg("ranMajor", versionPart("oldSelf.status.version", 0)),
                                       fmt::arg("ranMinor", versionPart("oldSelf.status.version", 1)));
  return {
      "self.spec.version == oldSelf.spec.version || !has(oldSelf.status) || !has(oldSelf.status.version) || " + test,
      std::move(message)};
}

Rule minAvailableFits(const std::string& copies, const std::string& members) {
  return {fmt::format("!has({0}) || !has({0}.minAvailable) || type({0}.minAvailable) != int || "
                      "{0}.minAvailable <= ({0}.mode == 'Shard' ? {1} : {2})",
                      "self.podDisruptionBudget", copies, members),
          "podDisruptionBudget.minAvailable exceeds the number of members that it applies to"};
}

Rule authIsFixed(std::string_view why) {
  const auto disabled = [](std::string_view spec) {
    return fmt::format("(has({0}.auth) && has({0}.auth.disabled) && {0}.auth.disabled)", spec);
  };
  return {disabled("self") + " == " + disabled("oldSelf"),
          fmt::format("auth cannot be turned on or off later, since {}", why)};
}

Rule neverDisposable(std::string_view why) {
  return {"!has(self.storage.disposable) || !self.storage.disposable",
          fmt::format("{}, so its storage cannot be disposable", why)};
}

}  // namespace sw::api
