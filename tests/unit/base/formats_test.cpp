#include <gtest/gtest.h>

#include "base/clock.hpp"
#include "base/crypto.hpp"
#include "base/file.hpp"
#include "base/json.hpp"
#include "base/log.hpp"
#include "base/yaml.hpp"

namespace sw {
namespace {

TEST(Json, WhatIsMissingOrOfAnotherTypeReadsAsEmpty) {
  const Json pod =
      parseJson(R"({"spec": {"name": "a", "port": 80, "on": true, "list": [1], "map": {"k": "v"}}})").value();
  EXPECT_EQ(text(pod, "spec", std::string("name")), "a");
  EXPECT_EQ(number(pod, "spec", "port"), 80);
  EXPECT_TRUE(flag(pod, "spec", "on"));
  EXPECT_EQ(items(pod, "spec", "list").size(), 1);
  EXPECT_EQ(toObject(stringMap(pod, "spec", "map")), fields(pod, "spec", "map"));

  EXPECT_TRUE(at(pod, "spec", "name", "deeper").is_null());
  EXPECT_EQ(text(pod, "spec", "port"), "");
  EXPECT_EQ(number(pod, "spec", "name"), 0);
  EXPECT_FALSE(flag(pod, "status", "on"));
  EXPECT_TRUE(items(pod, "spec").empty());
}

TEST(Json, TruncatedOrBottomlessInputIsAnError) {
  EXPECT_FALSE(parseJson(R"({"a":)"));
  EXPECT_FALSE(parseJson(std::string(200, '[') + std::string(200, ']')));
}

TEST(Yaml, OnlyUnquotedScalarsGetATypeAndWindowsFilesAreRead) {
  EXPECT_EQ(serialize(parseYaml("\xEF\xBB\xBFz: 1\r\nb: '1'\r\nc: [true, 1.2.3, 1Gi, ~]\r\n").value()),
            R"({"z":1,"b":"1","c":[true,"1.2.3","1Gi",null]})");
}

TEST(Yaml, StringsThatLookLikeSomethingElseAreQuoted) {
  const Json value = parseJson(R"({"z": ["no", "8.0", "null", "", "plain", 8, true], "on": {}, "a": "x\ny"})").value();
  EXPECT_EQ(toYaml(value), R"(z:
  - "no"
  - "8.0"
  - "null"
  - ""
  - plain
  - 8
  - true
"on": {}
a: "x\ny"
)");
  EXPECT_EQ(parseYaml(toYaml(value)).value(), value);
}

TEST(Yaml, BrokenOrCyclicInputIsAnError) {
  EXPECT_TRUE(parseYaml("a: 1\nb: c: d").error().message.starts_with("invalid YAML on line 2"));
  EXPECT_FALSE(parseYaml("&self [*self]"));
}

TEST(Rfc3339, IsWrittenInWholeSecondsAndReadWithAnyOffset) {
  const Time time(1'700'000'000s);
  EXPECT_EQ(toRfc3339(time + 999ms), "2023-11-14T22:13:20Z");
  EXPECT_EQ(fromRfc3339("2023-11-14T22:13:20Z"), time);
  EXPECT_EQ(fromRfc3339("2023-11-14T23:43:20.123456+01:30"), time);
  for (const auto* broken : {"", "2023-11-14", "2023-11-14T22:13:20", "2023-11-14T22:13:20Z!"}) {
    EXPECT_EQ(fromRfc3339(broken), std::nullopt) << broken;
  }
}

TEST(Crypto, MatchesThePublishedVectors) {
  EXPECT_EQ(sha256Hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  for (const auto& [bytes, encoded] : StringMap{{"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}}) {
    EXPECT_EQ(toBase64(bytes), encoded);
    EXPECT_EQ(fromBase64(encoded).value(), bytes);
  }
}

TEST(Crypto, BrokenBase64IsAnError) {
  for (const auto* broken : {"Zm9", "Zm9v!!!!", "Zm9v-m9v"}) EXPECT_FALSE(fromBase64(broken)) << broken;
}

TEST(Crypto, TokensDiffer) {
  EXPECT_EQ(randomToken().size(), 48);
  EXPECT_NE(randomToken(), randomToken());
}

TEST(File, AMissingFileIsNotFoundAndAFolderIsAnError) {
  EXPECT_TRUE(failedWith(readFile("no-such-file"), Error::Kind::NotFound));
  EXPECT_EQ(readFile(".").error().message, "cannot read .: Is a directory");
}

TEST(Log, WritesOneLineOfJsonForEachEntryAtOrAboveTheLevel) {
  testing::internal::CaptureStderr();
  log::setLevel(log::Level::Warn);
  log::info("hidden");
  log::setLevel(log::Level::Info);
  log::info("shown", {{"pod", "a\n\"b\""}});
  const std::string line = testing::internal::GetCapturedStderr();
  EXPECT_EQ(line.find('\n'), line.size() - 1);
  const Json entry = parseJson(line).value();
  EXPECT_EQ(text(entry, "pod"), "a\n\"b\"");
  EXPECT_TRUE(fromRfc3339(text(entry, "time")));
}

}  // namespace
}  // namespace sw
