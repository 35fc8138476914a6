#include "engines/qdrant/spec.hpp"

#include <fmt/core.h>

#include "api/rules.hpp"
#include "api/spec.hpp"

namespace sw::api {

template <>
const Shape<qdrant::Spec>& shape() {
  using qdrant::Spec;
  static const Shape<Spec> spec{
      {{"size", &Spec::size,
        "How many peers. One that goes has its shards moved off first, and a new one takes its share. Their indexes "
        "are "
        "in status.availableNodeIndexes, and can be higher than this.",
        count(1, 100)},
       {"config", &Spec::config, "Qdrant's configuration, as in its config.yaml. A change rolls the peers.",
        nestedConfig(
            "cluster.enabled:boolean cluster.p2p.enable_tls:boolean cluster.p2p.port:integer cluster.peer_id:integer "
            "service.alt_api_key:string service.api_key:string service.enable_tls:boolean "
            "service.enforce_internal_auth:boolean service.grpc_port:integer service.http_port:integer "
            "storage.snapshots_path:string storage.storage_path:string")}},
      {minAvailableFits("self.size", "self.size"), authIsFixed("peers with and without a key cannot replicate"),
       neverDisposable("Qdrant cannot start a lost shard again empty")}};
  return spec;
}

}  // namespace sw::api

namespace sw::qdrant {

Spec Spec::of(const Json& spec) { return api::read<Spec>(spec); }

api::Definition Spec::definition() {
  return {.description = "Qdrant: peers that share the shards of your collections.",
          .ownSpec = api::schemaOf<Spec>(),
          .scaleField = "size",
          .sizeColumns = {"size"},
          .rules = {{fmt::format("{} == 1 && {} >= 18", api::versionPart("self.spec.version", 0),
                                 api::versionPart("self.spec.version", 1)),
                     "spec.version must be Qdrant 1.18 or a later 1.x: in older ones the peers' port takes no key"},
                    api::versionChange(
                        "{minor} == {ranMinor} || ({minor} == {ranMinor} + 1 && has(oldSelf.status.conditions) && "
                        "(int(oldSelf.spec.version.split('.')[1]) > {ranMinor} || "
                        "oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')))",
                        "spec.version can rise only one minor version above status.version, once the cluster is "
                        "Ready, and cannot go below it")}};
}

}  // namespace sw::qdrant
