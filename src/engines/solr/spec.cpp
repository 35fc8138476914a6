#include "engines/solr/spec.hpp"
#include "api/rules.hpp"

#include <fmt/core.h>

namespace sw::api {
namespace {

// Who a node is, where its data lies, and how the operator reads the cluster's state rest on these.
constexpr std::string_view controlledProperties =
    "host hostContext jetty.port minStateByteLenForCompression solr.data.home solr.host.advertise solr.host.bind "
    "solr.jetty.host solr.modules solr.node.roles solr.port.advertise solr.port.listen solr.solr.home zkACLProvider "
    "zkCredentialsInjector zkCredentialsProvider zkDigestCredentialsFile zkHost zkRun";

}  // namespace

template <>
const Shape<solr::Addressability>& shape() {
  static const Shape<solr::Addressability> addressability{{{"podPort", &solr::Addressability::podPort,
                                                            "The port that the nodes listen on, which is part of their "
                                                            "names. A change rolls them. The Service keeps port 8983.",
                                                            count(2024, 65535)}}};
  return addressability;
}

template <>
const Shape<solr::ZooKeeper>& shape() {
  using solr::ZooKeeper;
  static const Shape<ZooKeeper> zookeeper{
      extend<ZooKeeper>(
          shape<sw::zookeeper::Spec>(),
          {{"connectString",
            &ZooKeeper::connectString,
            "An ensemble of your own, as host:port,host:port/chroot. The operator then runs none, and must reach "
            "yours.",
            {.keywords =
                 {{"maxLength", 2000},
                  {"pattern",
                   "^[-.A-Za-z0-9]+:[0-9]{1,5}(,[-.A-Za-z0-9]+:[0-9]{1,5})*(/[-_A-Za-z0-9][-._A-Za-z0-9]*)+$"}}}},
           {"secretName", &ZooKeeper::secretName,
            "With connectString: a Secret with the `username` and `password` of a digest login, to which all that Solr "
            "stores is then restricted.",
            objectName()}}),
      {{"!has(self.secretName) || has(self.connectString)", "secretName needs a connectString"},
       {"!has(self.connectString) || (!has(self.image) && !has(self.storage) && !has(self.resources) && "
        "!has(self.podTemplate))",
        "an ensemble of your own takes no image, storage, resources or podTemplate"},
       {"has(self.connectString) == has(oldSelf.connectString) && has(self.secretName) == has(oldSelf.secretName)",
        "connectString and secretName cannot be added or removed later, since ZooKeeper holds the cluster's state"},
       {"!has(self.connectString) || !has(oldSelf.connectString) || "
        "self.connectString.find('/.*') == oldSelf.connectString.find('/.*')",
        "the chroot cannot change, since it holds the cluster's state"}}};
  return zookeeper;
}

template <>
const Shape<solr::Spec>& shape() {
  using solr::Spec;
  std::vector<Rule> configRules = controlledKeys(controlledProperties);
  configRules.push_back({"self.all(key, key.matches('^[A-Za-z][-._A-Za-z0-9]*$'))",
                         "a property's name is such as solr.autoSoftCommit.maxTime"});
  static const Shape<Spec> spec{
      {{"replicas", &Spec::replicas,
        "How many Solr nodes. A node that goes has its replicas moved off first, and a new one takes its share.",
        count(1, 256)},
       {"solrAddressability", &Spec::solrAddressability, "How the nodes are reached.", {Need::Defaulted}},
       {"modules",
        &Spec::modules,
        "The Solr modules to load, such as ltr. A change rolls the nodes.",
        {.keywords = {{"maxItems", 32}, {"items", {{"type", "string"}, {"pattern", "^[a-z][-a-z0-9]*$"}}}}}},
       {"zookeeper", &Spec::zookeeper, "The ensemble that holds the cluster's state.", {Need::Defaulted}},
       {"config",
        &Spec::config,
        "Java system properties, which solr.xml and the configsets can refer to. A change rolls the nodes.",
        {.keywords = {{"maxProperties", 128}}, .rules = std::move(configRules)}}},
      {minAvailableFits("self.replicas", "self.replicas"),
       {"has(self.zookeeper.connectString) || !(self.solrAddressability.podPort in [2181, 2888, 3888])",
        "podPort cannot be one of ZooKeeper's: 2181, 2888 or 3888"}}};
  return spec;
}

}  // namespace sw::api

namespace sw::solr {

Spec Spec::of(const Json& spec) { return api::read<Spec>(spec); }

api::Definition Spec::definition() {
  return {.description = "SolrCloud: Solr nodes that share the replicas of your collections, and their ZooKeeper.",
          .ownSpec = api::schemaOf<Spec>(),
          .scaleField = "replicas",
          .sizeColumns = {"replicas"},
          .rules = {{fmt::format("{0} > 9 || ({0} == 9 && {1} >= 7)", api::versionPart("self.spec.version", 0),
                                 api::versionPart("self.spec.version", 1)),
                     "spec.version must be Solr 9.7 or later"},
                    api::versionChange(
                        "({major} == {ranMajor} && {minor} >= {ranMinor}) || {major} == {ranMajor} + 1",
                        "spec.version cannot go below the minor version of status.version, whose indexes older "
                        "ones cannot read, nor skip a major version")}};
}

}  // namespace sw::solr
