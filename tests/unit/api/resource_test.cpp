#include <gmock/gmock.h>

#include "api/cluster.hpp"
#include "base/file.hpp"

namespace sw::api {
namespace {

using ::testing::ElementsAre;

constexpr Time newYear = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1);

// Clusters in the field carry this status, so the file never changes.
Json storedStatus() { return parseJson(readFile(TEST_DATA "/status-v1alpha1.json").value()).value(); }

// `whole` may have fields that `part` lacks.
bool includes(const Json& whole, const Json& part) {
  if (part.is_array()) return std::ranges::equal(items(whole), items(part), includes);
  if (!part.is_object()) return whole == part;
  return std::ranges::all_of(fields(part),
                             [&](const auto& field) { return includes(at(whole, field.key()), field.value()); });
}

TEST(AStoredStatus, KeepsItsMeaning) {
  const auto status = read<Status>(storedStatus());
  EXPECT_TRUE(status.founded);
  EXPECT_EQ(status.nextNodeIndexes.at("valkey"), NodeIndex{8});
  EXPECT_EQ(status.members.at(0), (Member{.name = "cache-valkey-n5",
                                          .pool = "valkey",
                                          .index = NodeIndex{5},
                                          .shard = 0,
                                          .state = Member::State::Retiring,
                                          .ephemeral = true,
                                          .admitted = true,
                                          .displaced = true,
                                          .leaving = true}));
  EXPECT_EQ(status.ledger.epoch, 41);
  EXPECT_THAT(status.ledger.entries,
              ElementsAre(safety::Entry{"cache-valkey-n5", safety::Cause::Retire, "uid-5", newYear, newYear, true},
                          safety::Entry{"cache-valkey-n6",
                                        safety::Cause::Roll,
                                        "uid-6",
                                        newYear + 10s,
                                        newYear + 20s,
                                        false,
                                        {"cache-valkey-n7"}}));
}

TEST(AStoredStatus, LosesNothingWhenWrittenBack) {
  const Json moving = parseJson(readFile(TEST_DATA "/status-v1alpha1-moving.json").value()).value();
  EXPECT_PRED2(includes, write(read<Status>(moving)), moving);
  EXPECT_PRED2(includes, write(read<Status>(storedStatus())), storedStatus());
}

// Otherwise each plan would differ from what is stored, and the operator would never come to rest.
TEST(AStatus, ReadsBackAsItWasWritten) {
  Status status{.members = {{.name = "without-a-shard"}, {.name = "in-shard-0", .shard = 0}}};
  status.ledger.grant({"in-shard-0"}, "uid", newYear + 1500ms);
  EXPECT_EQ(read<Status>(write(status)), status);
  EXPECT_EQ(read<Status>(write(Status{})), Status{});
}

TEST(AStatus, IsWrittenOnlyToTheVersionThatWasRead) {
  const Cluster cluster = Cluster::parse(*parseJson(R"({"metadata": {"uid": "u1", "resourceVersion": "17"}})"));
  const Json update = cluster.withStatus({});
  EXPECT_EQ(text(update, "metadata", "uid"), "u1");
  EXPECT_EQ(text(update, "metadata", "resourceVersion"), "17");
}

TEST(ASpec, DefaultsToKeepingDataAndGuardingEachShard) {
  const auto spec = read<Spec>(*parseJson(R"({"version": "9.1.0", "storage": {}})"));
  EXPECT_FALSE(spec.storage.ephemeral);
  EXPECT_EQ(spec.storage.whenDeleted, Storage::WhenDeleted::Retain);
  EXPECT_EQ(spec.podDisruptionBudget.mode, DisruptionBudget::Mode::Shard);
  EXPECT_FALSE(spec.auth.disabled);
}

TEST(AnAnnotation, ListsMembersWithOrWithoutSpaces) {
  const Json object = *parseJson(R"({"metadata": {"annotations": {"shardwarden.io/accept-data-loss": "a, b,c"}}})");
  EXPECT_THAT(Cluster::parse(object).lossAccepted, ElementsAre("a", "b", "c"));
}

TEST(AQuantity, TakesEachNotationAndRoundsUp) {
  const std::map<std::string, std::int64_t> amounts{
      {"512", 512}, {"2k", 2000}, {"2Ki", 2048}, {"1.5Gi", 3LL << 29}, {"1e3", 1000},         {"1Ei", 1LL << 60},
      {"1500m", 2}, {"", 0},      {"-1Gi", 0},   {"large", 0},         {"0.1Gi", 107'374'183}};
  for (const auto& [written, amount] : amounts) EXPECT_EQ(quantity(written), amount) << written;
}

// A claim whose size differs from the spec's is replaced, and the API server rewrites a claim's size.
TEST(AQuantity, EqualsItsCanonicalForm) {
  for (int tenths = 1; tenths < 1000; ++tenths) {
    const std::string written = std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
    ASSERT_EQ(quantity(written + "G"), quantity(std::to_string(tenths * 100) + "M")) << written;
    ASSERT_EQ(quantity(written + "Gi"), quantity(std::to_string(tenths * (100LL << 30)) + "m")) << written;
  }
}

}  // namespace
}  // namespace sw::api
