#include "kube/cache.hpp"

#include <gtest/gtest.h>

#include <deque>

#include "base/log.hpp"
#include "base/signal.hpp"
#include "support/virtual_clock.hpp"

namespace sw::kube {
namespace {

using enum WatchEvent::Type;
using Names = std::vector<std::string>;

Json object(const std::string& name, int version, const std::string& state = "", const std::string& ns = "db") {
  return json::object{
      {"metadata", json::object{{"namespace", ns}, {"name", name}, {"resourceVersion", std::to_string(version)}}},
      {"state", state}};
}

Json page(int version, json::array objects, const std::string& next = "") {
  return json::object{{"metadata", json::object{{"resourceVersion", std::to_string(version)}, {"continue", next}}},
                      {"items", std::move(objects)}};
}

// The fixture is the API server: it answers lists from `pages`, and the test drives the watch.
struct CacheTest : ::testing::Test, Api {
  CacheTest() { log::setLevel(log::Level::Off); }

  Task<Result<Json>> send(Request request) override {
    calls.push_back("list " + request.continueToken);
    if (pages.empty()) co_return fail("down");
    Json next = std::move(pages.front());
    pages.pop_front();
    co_return next;
  }

  Task<Result<>> watch(Ref /*collection*/, std::string /*selector*/, std::string version,
                       std::function<void(const WatchEvent&)> onEvent) override {
    calls.push_back("watch " + version);
    report = std::move(onEvent);
    co_await watchEnds.wait(24h);
    co_return outcome;
  }

  void start(std::deque<Json> firstList) {
    pages = std::move(firstList);
    running.spawn(cache.run());
  }

  void endWatch(Result<> how) {
    outcome = std::move(how);
    watchEnds.notify();
    clock.runFor(1s);
  }

  void relist(std::deque<Json> list) {
    pages = std::move(list);
    endWatch(fail("too old", Error::Kind::Expired));
  }

  Names contents(std::string_view ns = "", std::string_view prefix = "") const {
    Names found;
    for (const auto* value : cache.withPrefix(ns, prefix)) found.push_back(*value);
    return found;
  }

  testing::VirtualClock clock;
  std::deque<Json> pages;
  std::function<void(const WatchEvent&)> report;
  Signal watchEnds{clock};
  Result<> outcome;
  Names calls;
  Names changes;
  Cache<std::string> cache{*this,
                           clock,
                           {pods},
                           "",
                           [](const Json& pod) { return text(pod, "metadata", "name") + text(pod, "state"); },
                           [this](const std::string& pod) { changes.push_back(pod); }};
  Scope running;
};

TEST_F(CacheTest, ListsEveryPageAndThenWatches) {
  start({page(5, {object("a", 1), object("b", 2)}, "more"), page(5, {object("c", 3), object("d", 4)})});
  EXPECT_TRUE(cache.synced());
  EXPECT_EQ(contents(), (Names{"a", "b", "c", "d"}));
  EXPECT_EQ(calls, (Names{"list ", "list more", "watch 5"}));
}

TEST_F(CacheTest, BacksOffAndIsNotSyncedUntilAListIsComplete) {
  start({page(5, {}, "more")});
  clock.runFor(1min);
  EXPECT_FALSE(cache.synced());
  EXPECT_LT(calls.size(), 20);
  pages = {page(5, {})};
  clock.runFor(5s);
  EXPECT_TRUE(cache.synced());
}

TEST_F(CacheTest, ReportsOnlyChangesToTheParsedValue) {
  start({page(1, {})});
  report({Changed, object("a", 2)});
  report({Changed, object("a", 3)});
  report({Changed, object("a", 4, "-ready")});
  report({Deleted, object("a", 5)});
  EXPECT_EQ(changes, (Names{"a", "a-ready", "a-ready"}));
  EXPECT_EQ(cache.find("db", "a"), nullptr);
}

TEST_F(CacheTest, ABrokenWatchResumesFromItsLastBookmark) {
  start({page(1, {})});
  report({Bookmark, object("", 9)});
  endWatch(fail("silent", Error::Kind::Timeout));
  EXPECT_EQ(calls, (Names{"list ", "watch 1", "watch 9"}));
}

TEST_F(CacheTest, WhatANewListLacksWasDeleted) {
  start({page(2, {object("a", 1), object("b", 2)})});
  relist({page(9, {object("b", 2), object("c", 8)})});
  EXPECT_EQ(contents(), (Names{"b", "c"}));
  EXPECT_EQ(changes, (Names{"a", "b", "c", "a"}));
}

TEST_F(CacheTest, AnOlderEventNeitherReplacesNorDropsOurWrite) {
  start({page(1, {})});
  cache.absorb(object("a", 10, "-ours"));
  report({Changed, object("a", 8)});
  report({Deleted, object("a", 9)});
  EXPECT_EQ(contents(), Names{"a-ours"});
}

TEST_F(CacheTest, AnOlderListNeitherReplacesNorDropsOurWrite) {
  start({page(1, {})});
  cache.absorb(object("a", 10, "-ours"));
  cache.absorb(object("b", 11, "-ours"));
  relist({page(9, {object("a", 8), object("c", 9)})});
  EXPECT_EQ(contents(), (Names{"a-ours", "b-ours", "c"}));
}

TEST_F(CacheTest, NeitherALateReplyNorAStaleListBringsBackADeletedObject) {
  start({page(2, {object("a", 1), object("b", 2)})});
  report({Deleted, object("a", 4)});
  cache.absorb(object("a", 3));
  EXPECT_EQ(contents(), Names{"b"});
  relist({page(2, {object("a", 1), object("b", 2)})});
  EXPECT_EQ(contents(), Names{"b"});
}

TEST_F(CacheTest, APrefixStaysWithinItsNamespace) {
  start({page(9, {object("a", 1), object("b-1", 2), object("b-2", 3), object("c", 4), object("c-1", 5, "", "other")})});
  EXPECT_EQ(contents("db", "b-"), (Names{"b-1", "b-2"}));
  EXPECT_EQ(contents("db", "c"), Names{"c"});
}

}  // namespace
}  // namespace sw::kube
