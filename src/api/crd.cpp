#include "api/crd.hpp"

#include <fmt/core.h>

#include "api/cluster.hpp"
#include "base/text.hpp"

namespace sw::api {
namespace {

json::object specSchema(const Definition& definition) {
  json::object schema = schemaOf<Spec>();
  for (const auto& [name, property] : fields(definition.ownSpec.at("properties"))) {
    schema["properties"].as_object()[name] = property;
  }
  for (const Json& rule : items(definition.ownSpec.at("x-kubernetes-validations"))) {
    schema["x-kubernetes-validations"].as_array().push_back(rule);
  }
  // An unknown field can be dropped in silence, and this one must not be.
  if (!definition.hasTls) {
    schema["properties"].at("tls").at("description") = "Rejected: this kind has no TLS.";
    addRules(schema, {{"!has(self.tls)", "this kind does not support tls"}});
  }
  return schema;
}

json::object rootSchema(const Definition& definition) {
  json::object schema{{"type", "object"}, {"description", definition.description}};
  addProperty(schema, "spec", specSchema(definition), "The cluster that you want.", {Need::Required}, {});
  addProperty(schema, "status", schemaOf<Status>(), "The cluster as it is.", {}, {});
  addRules(schema, {{"self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",
                     "the name must be a DNS label of at most 40 characters that starts with a letter"}});
  addRules(schema, definition.rules);
  return schema;
}

json::array columns(const Definition& definition) {
  json::array all;
  const auto add = [&](std::string_view name, std::string_view type, const std::string& path) {
    all.push_back(json::object{{"name", name}, {"type", type}, {"jsonPath", path}});
  };
  const auto condition = [](std::string_view type, std::string_view part) {
    return fmt::format(".status.conditions[?(@.type==\"{}\")].{}", type, part);
  };
  for (const std::string_view field : definition.sizeColumns) add(field, "integer", fmt::format(".spec.{}", field));
  add("In-Sync", "string", ".status.inSync");
  add("Available", "string", condition("Available", "status"));
  add("Ready", "string", condition("Ready", "status"));
  add("Version", "string", ".status.version");
  add("Age", "date", ".metadata.creationTimestamp");
  add("Status", "string", condition("Ready", "message"));
  return all;
}

}  // namespace

Json customResourceDefinition(std::string_view kind, std::string_view plural, const Definition& definition) {
  const auto groupAndVersion = split(apiVersion, "/");
  const json::object scale{{"specReplicasPath", fmt::format(".spec.{}", definition.scaleField)},
                           {"statusReplicasPath", ".status.size"},
                           {"labelSelectorPath", ".status.selector"}};
  const json::object version{{"name", groupAndVersion[1]},
                             {"served", true},
                             {"storage", true},
                             {"subresources", {{"status", json::object{}}, {"scale", scale}}},
                             {"additionalPrinterColumns", columns(definition)},
                             {"schema", {{"openAPIV3Schema", rootSchema(definition)}}}};
  // Deleting a CRD deletes every database of its kind, so no uninstall or prune may do it.
  const json::object keep{{"helm.sh/resource-policy", "keep"},
                          {"argocd.argoproj.io/sync-options", "Prune=false,Delete=false"}};
  return {{"apiVersion", "apiextensions.k8s.io/v1"},
          {"kind", "CustomResourceDefinition"},
          {"metadata", {{"name", fmt::format("{}.{}", plural, groupAndVersion[0])}, {"annotations", keep}}},
          {"spec",
           {{"group", groupAndVersion[0]},
            {"scope", "Namespaced"},
            {"names",
             {{"kind", kind},
              {"plural", plural},
              {"singular", lowerCase(kind)},
              {"categories", json::array{"shardwarden"}}}},
            {"versions", json::array{version}}}}};
}

}  // namespace sw::api
