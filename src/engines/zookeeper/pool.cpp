#include "engines/zookeeper/pool.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "reconcile/process.hpp"
#include "zookeeper_scripts.hpp"

template <>
const sw::api::Shape<sw::zookeeper::Spec>& sw::api::shape() {
  using zookeeper::Spec;
  static const Shape<Spec> spec{
      extend<Spec>(shape<SidePool>(),
                   {{"image", &Spec::image, "An image to run in place of the official one, with the same layout."}})};
  return spec;
}

namespace sw::zookeeper {

reconcile::Pool pool(const api::Cluster& cluster, std::string_view field, const api::SidePool& side) {
  reconcile::Pool made =
      reconcile::sidePool(cluster, poolName, field, side, reconcile::pick(at(cluster.rawSpec, field), {"image"}));
  made.ports = {{poolName, clientPort, true}, {"quorum", quorumPort, true}, {"election", electionPort, true}};
  made.rostered = made.founds = true;
  return made;
}

Json podSpec(const api::Cluster& cluster, const api::Member& member, const Json& inputs) {
  const auto chosen = api::read<api::Spec>(inputs);
  const std::int64_t heapMebibytes = reconcile::memoryLimit(chosen).value_or(std::int64_t{1} << 30) / 2 >> 20;
  return reconcile::podRunning({.image = defaultImage,
                                .user = 1000,
                                .script = "zookeeper.sh",
                                .dataPath = "/data",
                                .variables = {{"ZK_SERVER_HEAP", std::to_string(heapMebibytes)}},
                                .probedOnce = true,  // It logs a stack trace for every probe.
                                .lingers = true},
                               cluster, member, chosen);
}

std::string service(const api::Cluster& cluster, std::string_view pool) {
  return fmt::format("{}-{}", cluster.name, pool);
}

void addFiles(const reconcile::World& world, StringMap& files, StringMap& secretFiles) {
  for (const auto& [name, content] : scripts) files.emplace(name, content);
  const std::string hash =
      toBase64(sha1(fmt::format("{}:{}", reconcile::operatorUser, world.materials.internalPassword)));
  secretFiles["zookeeper.digest"] = fmt::format("{}:{}", reconcile::operatorUser, hash);
}

}  // namespace sw::zookeeper
