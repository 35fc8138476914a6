#include "base/yaml.hpp"
#include "cli/commands.hpp"
#include "cli/engines.hpp"

namespace sw::cli {

std::string customResourceDefinitions() {
  net::Loop loop;
  std::string documents;
  const Engines engines(loop);
  for (const reconcile::Engine* engine : engines.all()) {
    const kube::Resource resource = engine->resource;
    documents += "---\n" + toYaml(api::customResourceDefinition(resource.kind, resource.plural, engine->definition()));
  }
  return documents;
}

}  // namespace sw::cli
