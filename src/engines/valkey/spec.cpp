#include "engines/valkey/spec.hpp"
#include "api/rules.hpp"

namespace sw::api {
namespace {

// The operator's guarantees rest on these.
constexpr std::string_view controlledSettings =
    "aclfile appenddirname appendfilename bind cluster-allow-replica-migration cluster-announce-bus-port "
    "cluster-announce-hostname cluster-announce-ip cluster-announce-port cluster-announce-tls-port cluster-config-file "
    "cluster-enabled cluster-port cluster-preferred-endpoint-type cluster-replica-validity-factor "
    "cluster-slave-validity-factor daemonize dbfilename dir include loadmodule masterauth masteruser port primaryauth "
    "primaryuser proc-title-template protected-mode rename-command replica-announce-ip replica-announce-port "
    "replica-announced replica-priority replica-read-only replicaof requirepass shutdown-on-sigterm slave-announce-ip "
    "slave-announce-port slave-priority slave-read-only slaveof tls-auth-clients tls-ca-cert-file tls-cert-file "
    "tls-cluster tls-key-file tls-port tls-replication user";

template <class Spec>
Field<Spec> configField() {
  std::vector<Rule> rules = controlledKeys(controlledSettings);
  rules.push_back({"self.all(key, key.matches('^[a-z][-._a-z0-9]*$'))",
                   "a setting's name is in lower case, such as maxmemory-policy"});
  rules.push_back({"!('appendonly' in self) || self['appendonly'] == 'yes' || self['appendonly'] == 'no'",
                   R"(appendonly is "yes" or "no", in quotes)"});
  return {"config",
          &Spec::config,
          "Valkey's own settings. One is applied live where Valkey allows it, to a single member first. The others, "
          "appendonly, and the removal of a setting take a roll. Quote \"yes\" and \"no\".",
          {.keywords = {{"maxProperties", 128}}, .rules = std::move(rules)}};
}

}  // namespace

template <>
const Shape<valkey::ClusterSpec>& shape() {
  using valkey::ClusterSpec;
  static const Shape<ClusterSpec> spec{
      {{"shards", &ClusterSpec::shards,
        "How many shards share the slots. On a change, slots move until they are even; the highest shards go first.",
        count(1, 128)},
       {"replicas", &ClusterSpec::replicas, "The copies of each shard besides its primary.", count(0, 7)},
       configField<ClusterSpec>()},
      {minAvailableFits("self.replicas + 1", "self.shards * (self.replicas + 1)")}};
  return spec;
}

template <>
const Shape<valkey::SentinelSpec>& shape() {
  using valkey::SentinelSpec;
  static const Shape<SentinelSpec> spec{
      {{"replicas", &SentinelSpec::replicas, "The servers besides the primary.", count(0, 15)},
       {"sentinel", &SentinelSpec::sentinel, "The sentinels, which elect a new primary.", {Need::Defaulted}},
       configField<SentinelSpec>()},
      {minAvailableFits("self.replicas + 1", "self.replicas + 1")}};
  return spec;
}

}  // namespace sw::api

namespace sw::valkey {
namespace {

std::vector<api::Rule> versionRules() {
  return {{api::versionPart("self.spec.version", 0) + " >= 9",
           "spec.version must be Valkey 9.0 or later: older ones cannot move slots or fail over without losing writes"},
          api::versionChange(
              "{major} >= {ranMajor}",
              "spec.version cannot go back to an older major version than status.version, which has written the data")};
}

}  // namespace

ClusterSpec ClusterSpec::of(const Json& spec) { return api::read<ClusterSpec>(spec); }
SentinelSpec SentinelSpec::of(const Json& spec) { return api::read<SentinelSpec>(spec); }

api::Definition ClusterSpec::definition() {
  return {.description = "Valkey in cluster mode: slots spread over shards, each with a primary and its replicas.",
          .ownSpec = api::schemaOf<ClusterSpec>(),
          .scaleField = "shards",
          .sizeColumns = {"shards", "replicas"},
          .rules = versionRules(),
          .hasTls = true};
}

api::Definition SentinelSpec::definition() {
  return {.description = "One Valkey primary with replicas, and sentinels that elect its successor.",
          .ownSpec = api::schemaOf<SentinelSpec>(),
          .scaleField = "replicas",
          .sizeColumns = {"replicas"},
          .rules = versionRules(),
          .hasTls = true};
}

}  // namespace sw::valkey
