#include <gtest/gtest.h>

#include "base/yaml.hpp"
#include "reconcile/manifests.hpp"
#include "reconcile/overlay.hpp"
#include "reconcile/placement.hpp"
#include "reconcile/world.hpp"

namespace sw::reconcile {
namespace {

Json yaml(std::string_view document) { return parseYaml(document).value(); }

Json overlaid(std::string_view base, std::string_view over) {
  Json merged = yaml(base);
  overlay(merged, yaml(over));
  return merged;
}

TEST(Overlay, ContainersAndTheirVariablesMergeByName) {
  EXPECT_EQ(
      overlaid("containers: [{name: db, image: one, env: [{name: A, value: a}, {name: B, value: b}]}]",
               "containers: [{name: side}, {name: db, env: [{name: B, value: c}]}]"),
      yaml("containers: [{name: db, image: one, env: [{name: A, value: a}, {name: B, value: c}]}, {name: side}]"));
}

TEST(Overlay, ConstraintsOnPlacementAddUp) {
  EXPECT_EQ(overlaid("requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: node}]",
                     "requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]"),
            yaml("requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: node}, {topologyKey: rack}]"));
}

TEST(Overlay, OtherListsReplace) {
  EXPECT_EQ(overlaid("{args: [a, b], image: one}", "args: [c]"), yaml("{args: [c], image: one}"));
}

struct APod : ::testing::Test {
  Json madeWith(std::string_view podTemplate) const {
    const Engine engine{.podSpec = [](const api::Cluster&, const api::Member&, const Json&) {
      return yaml("containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}]}]");
    }};
    World world{.engine = &engine,
                .cluster = {.kind = "Database", .ns = "shop", .name = "orders", .uid = "u1"},
                .pools = {{.name = "db"}}};
    world.cluster.status.nextNodeIndexes["db"] = api::NodeIndex{8};
    return podManifest(world, world.cluster.status, member, json::object{{"podTemplate", yaml(podTemplate)}});
  }

  api::Member member{.name = "orders-db-n6", .pool = "db", .index = api::NodeIndex{6}, .shard = 2};
};

TEST_F(APod, CarriesAllThatIsNeededToTakeItsMemberBack) {
  const Pod pod = Pod::parse(madeWith("{}"));
  EXPECT_TRUE(pod.belongsTo({.kind = "Database", .name = "orders"}));
  EXPECT_EQ(pod.controllerUid, "u1");
  EXPECT_EQ(pod.seat, (Seat{"db", api::NodeIndex{6}, 2, api::NodeIndex{8}}));
  EXPECT_FALSE(pod.ephemeral);
  member.ephemeral = true;
  EXPECT_TRUE(Pod::parse(madeWith("{}")).ephemeral);
}

TEST_F(APod, TakesWhatTheTemplateAdds) {
  const Json pod = madeWith("{metadata: {labels: {team: shop}}, spec: {containers: [{name: db, image: mine}]}}");
  EXPECT_EQ(text(pod, "metadata", "labels", "team"), "shop");
  EXPECT_EQ(text(items(pod, "spec", "containers").at(0), "image"), "mine");
}

TEST_F(APod, KeepsItsIdentityWhateverTheTemplateSays) {
  const Json pod = madeWith(R"(
    metadata:
      name: other
      namespace: other
      ownerReferences: [{uid: other, controller: true}]
      labels:
        app.kubernetes.io/managed-by: other
        app.kubernetes.io/name: other
        shardwarden.io/cluster: other
        shardwarden.io/pool: other
        shardwarden.io/node-index: "0"
        shardwarden.io/shard-index: "0"
      annotations: {shardwarden.io/inputs: other, shardwarden.io/next-index: "0"}
    spec: {hostname: other, subdomain: other})");
  const Json plain = madeWith("{}");
  EXPECT_EQ(Meta::parse(pod), Meta::parse(plain));
  EXPECT_EQ(Seat::parse(pod), Seat::parse(plain));
  EXPECT_NE(Pod::parse(pod).inputs, "other");
  EXPECT_EQ(at(pod, "spec"), at(plain, "spec"));
}

// The gate lets a sole copy restart because its data is on its claim.
TEST_F(APod, KeepsItsDataOnItsOwnClaimWhateverTheTemplateSays) {
  const Json pod = madeWith(R"(
    spec:
      volumes: [{name: data, persistentVolumeClaim: {claimName: other}}, {name: scratch, emptyDir: {}}]
      containers: [{name: db, volumeMounts: [{name: scratch, mountPath: /data}]}])");
  EXPECT_EQ(text(items(pod, "spec", "volumes").at(0), "persistentVolumeClaim", "claimName"), member.name);
  EXPECT_EQ(at(items(pod, "spec", "containers").at(0), "volumeMounts"), yaml("[{name: data, mountPath: /data}]"));
}

TEST(AMember, HasTheZoneOfItsNodeWithoutAnyPlacementKey) {
  Node node;
  node.labels["topology.kubernetes.io/zone"] = "north";
  World world{.nodes = std::make_shared<const Nodes>(Nodes{{"node-1", node}})};
  world.pods["db-n0"].node = "node-1";
  EXPECT_EQ(zoneOf(world, "db-n0"), "north");
}

}  // namespace
}  // namespace sw::reconcile
