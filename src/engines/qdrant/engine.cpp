#include "engines/qdrant/engine.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "engines/qdrant/findings.hpp"
#include "engines/qdrant/spec.hpp"
#include "reconcile/process.hpp"

namespace sw::qdrant {
namespace {

std::vector<reconcile::Pool> poolsOf(const api::Cluster& cluster, const reconcile::Materials& materials) {
  const Spec spec = Spec::of(cluster.rawSpec);
  json::object inputs = reconcile::commonInputs(cluster, materials);
  if (!fields(spec.config).empty()) inputs["config"] = spec.config;
  // Qdrant reads its keys only when it starts.
  if (materials.login && !materials.login->passwords.empty()) {
    inputs["keyDigest"] = sha256Hex(materials.internalPassword + materials.login->password());
  }
  return {{.name = poolName,
           .copies = spec.size,
           .storage = cluster.spec.storage,
           .ports = {{poolName, httpPort}, {"grpc", grpcPort}, {"peers", peerPort, true}},
           .inputs = std::move(inputs),
           .rostered = true,
           .founds = true,
           .fills = true}};
}

Json podOf(const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  const auto chosen = api::read<api::Spec>(inputs);
  // /readyz stays 200 once it has been, so it can only tell when a peer has started.
  return reconcile::podRunning({.image = fmt::format("docker.io/qdrant/qdrant:v{}-unprivileged", chosen.version),
                                .user = 1000,
                                .script = "qdrant.sh",
                                .dataPath = "/data",
                                .variables = {{"CONFIG", serialize(fields(inputs, "config"))}},
                                .passwordVariable = cluster.spec.auth.disabled ? "" : "QDRANT__SERVICE__API_KEY",
                                .healthPath = "/readyz",
                                .probedOnce = true,
                                .lingers = true},
                               cluster, member, chosen);
}

}  // namespace

reconcile::Engine engine(net::HttpClient& http, Clock& clock) {
  return {
      .resource = {api::apiVersion, "QdrantCluster", "qdrantclusters"},
      .definition = Spec::definition,
      .endpoint = [](const api::Cluster&) { return reconcile::Endpoint{"http", "api-key", {poolName, httpPort}}; },
      .pools = poolsOf,
      .podSpec = podOf,
      .survey =
          [&](const reconcile::World& world) {
            return reconcile::surveyed(std::make_unique<ClusterFindings>(reconcile::HttpCaller{http, clock, world}));
          }};
}

}  // namespace sw::qdrant
