#include "engines/yugabyte/spec.hpp"
#include "api/rules.hpp"

#include <fmt/core.h>

namespace sw::api {
namespace {

Terms flags() {
  std::vector<Rule> rules = controlledKeys(
      "cql_proxy_bind_address enable_ysql flagfile fs_data_dirs master_addresses master_join_existing_universe "
      "pgsql_proxy_bind_address placement_cloud placement_region placement_uuid placement_zone replication_factor "
      "rpc_bind_addresses server_broadcast_addresses tserver_master_addrs use_cassandra_authentication "
      "webserver_interface webserver_port ysql_enable_auth");
  rules.push_back({"self.all(key, key.matches('^[a-zA-Z][a-zA-Z0-9_]*$'))",
                   "a flag's name is such as ysql_max_connections, without the dashes"});
  return {.keywords = {{"maxProperties", 128}}, .rules = std::move(rules)};
}

}  // namespace

template <>
const Shape<yugabyte::Tservers>& shape() {
  using yugabyte::Tservers;
  static const Shape<Tservers> tservers{
      {{"replicas", &Tservers::replicas,
        "How many tablet servers; at least replicationFactor. One that goes has its tablets moved off first.",
        count(1, 100)}}};
  return tservers;
}

template <>
const Shape<yugabyte::Masters>& shape() {
  using yugabyte::Masters;
  static const Shape<Masters> masters = [] {
    auto fields =
        extend<Masters>(shape<SidePool>(),
                        {{"config", &Masters::config, "The flags of yb-master. A change rolls the masters.", flags()}});
    std::erase_if(fields, [](const auto& field) { return field.name == "replicas"; });
    return Shape<Masters>{std::move(fields)};
  }();
  return masters;
}

template <>
const Shape<yugabyte::Spec>& shape() {
  using yugabyte::Spec;
  static const Shape<Spec> spec{
      {{"replicationFactor", &Spec::replicationFactor,
        "How many copies each tablet has, and how many masters there are. It can be raised but not lowered. An even "
        "factor tolerates no more failures than the odd one below.",
        count(1, 9)},
       {"tserver",
        &Spec::tserver,
        "The tablet servers, to which storage, resources, podTemplate and config apply.",
        {Need::Defaulted}},
       {"master", &Spec::master, "The masters. Their number follows replicationFactor."},
       {"config", &Spec::config, "The flags of yb-tserver. A change rolls the tservers.", flags()},
       {"finalizeVersion",
        &Spec::finalizeVersion,
        "Set this to `version` to finalise an upgrade, once every server runs it. That cannot be undone. Until then "
        "`version` can go back to status.finalizedVersion, and no other upgrade can start.",
        {.keywords = {{"maxLength", 40}}}}},
      {{"self.tserver.replicas >= self.replicationFactor", "tserver.replicas must be at least replicationFactor"},
       {"self.replicationFactor >= oldSelf.replicationFactor", "replicationFactor cannot be lowered"},
       minAvailableFits("self.replicationFactor", "self.tserver.replicas"),
       authIsFixed("the default passwords would be open while the servers roll"),
       neverDisposable("YugabyteDB cannot start a lost tablet again empty")}};
  return spec;
}

}  // namespace sw::api

namespace sw::yugabyte {
namespace {

// CEL for a number that orders versions.
std::string rank(std::string_view version) {
  return fmt::format("((({} * 10000 + {}) * 100000 + {}) * 100000 + int({}.split('.')[3].split('-')[0]))",
                     api::versionPart(version, 0), api::versionPart(version, 1), api::versionPart(version, 2), version);
}

}  // namespace

Spec Spec::of(const Json& spec) { return api::read<Spec>(spec); }

api::Definition Spec::definition() {
  const auto onVersionChange = [](const std::string& holds, std::string message) {
    return api::versionChange(
        "!has(oldSelf.status.finalizedVersion) || self.spec.version == oldSelf.status.finalizedVersion || " + holds,
        std::move(message));
  };
  const std::string kept =
      "has(self.spec.finalizeVersion) && has(oldSelf.spec.finalizeVersion) && self.spec.finalizeVersion == "
      "oldSelf.spec.finalizeVersion";
  const std::string keptOrUnborn =
      fmt::format("({}) || !has(oldSelf.status) || !has(oldSelf.status.finalizedVersion)", kept);
  return {
      .description =
          "YugabyteDB: masters, and tablet servers that share the tablets of your tables. This kind has "
          "not run against the real server, only against a stand-in.",
      .ownSpec = api::schemaOf<Spec>(),
      .scaleField = "tserver.replicas",
      .sizeColumns = {"replicationFactor", "tserver.replicas"},
      .rules = {
          {"self.spec.version.matches('^20(2[5-9]|[3-9][0-9])([.][0-9]+){3}-b[0-9]+$')",
           "spec.version must be a stable release from 2025.1 on, with its build, such as 2025.1.2.0-b110"},
          onVersionChange(rank("self.spec.version") + " >= " + rank("oldSelf.status.finalizedVersion"),
                          "spec.version cannot go below status.finalizedVersion"),
          onVersionChange("oldSelf.status.version in [self.spec.version, oldSelf.status.finalizedVersion]",
                          "an upgrade is under way: finalise it with spec.finalizeVersion, or go back to "
                          "status.finalizedVersion"),
          {fmt::format(
               "!has(self.spec.finalizeVersion) || {} || self.spec.finalizeVersion == oldSelf.status.finalizedVersion "
               "|| "
               "(self.spec.finalizeVersion == self.spec.version && self.spec.version == oldSelf.status.version && "
               "oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True'))",
               keptOrUnborn),
           "spec.finalizeVersion can be set only to spec.version, once the cluster is Ready on it"},
          {fmt::format(
               "!has(oldSelf.spec.finalizeVersion) || !has(oldSelf.status) || !has(oldSelf.status.finalizedVersion) || "
               "oldSelf.spec.finalizeVersion != oldSelf.status.version || "
               "oldSelf.status.finalizedVersion == oldSelf.status.version || (self.spec.version == "
               "oldSelf.spec.version && {})",
               kept),
           "the upgrade is being finalised, which cannot be undone: spec.version and spec.finalizeVersion must stay"}}};
}

}  // namespace sw::yugabyte
