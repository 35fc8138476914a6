#include <gtest/gtest.h>

#include "base/file.hpp"
#include "base/yaml.hpp"
#include "cli/engines.hpp"

namespace sw::cli {
namespace {

// A pod whose inputs differ is outdated, so a release that changed them would restart every database.
TEST(StoredInputs, AreWhatTheSameSpecGivesToday) {
  const Json stored = parseYaml(readFile(TEST_DATA "/inputs-v1alpha1.yaml").value()).value();
  const reconcile::Materials materials{
      .internalPassword = "internal", .login = reconcile::Login{"app", {"secret"}}, .filesDigest = "files"};
  net::Loop loop;
  const Engines engines(loop);
  for (const reconcile::Engine* engine : engines.all()) {
    const json::array& samples = items(stored, engine->resource.kind);
    EXPECT_FALSE(samples.empty()) << engine->resource.kind;
    for (const Json& sample : samples) {
      json::object inputs;
      for (const reconcile::Pool& pool : engine->pools(api::Cluster::parse(sample), materials))
        inputs[pool.name] = pool.inputs;
      EXPECT_EQ(Json(inputs), at(sample, "inputs")) << engine->resource.kind << " gives " << inputs;
    }
  }
}

}  // namespace
}  // namespace sw::cli
