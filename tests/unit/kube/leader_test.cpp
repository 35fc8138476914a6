#include "kube/leader.hpp"

#include <gtest/gtest.h>

#include "base/log.hpp"
#include "support/virtual_clock.hpp"

namespace sw::kube {
namespace {

using Names = std::vector<std::string>;

// The fixture is an API server that holds one Lease.
struct Election : ::testing::Test, Api {
  Election() { log::setLevel(log::Level::Off); }

  Task<Result<Json>> send(Request request) override {
    co_await clock.sleep(text(request.body, "spec", "holderIdentity") == cutOff ? Duration(24h) : 10ms);
    if (request.verb == Verb::Get)
      co_return lease.is_null() ? fail("no lease", Error::Kind::NotFound) : Result<Json>(lease);
    if (at(request.body, "metadata", "resourceVersion") != at(lease, "metadata", "resourceVersion")) {
      co_return fail("changed", Error::Kind::Conflict);
    }
    lease = std::move(request.body);
    lease.at("metadata").as_object()["resourceVersion"] = std::to_string(++writes);
    co_return lease;
  }

  Task<Result<>> watch(Ref /*collection*/, std::string /*selector*/, std::string /*version*/,
                       std::function<void(const WatchEvent&)> /*report*/) override {
    co_return fail("an election needs no watch");
  }

  Task<> campaign(std::string identity) {
    LeaderElection election(*this, clock, "system", "leader", identity);
    co_await election.acquire();
    story.push_back(identity + " leads");
    co_await election.hold();
    story.push_back(identity + " stops");
  }

  void startBoth() {
    first.spawn(campaign("a"));
    second.spawn(campaign("b"));
    clock.runFor(1min);
  }

  void release(std::string identity) {
    clock.run(LeaderElection(*this, clock, "system", "leader", std::move(identity)).release());
  }

  testing::VirtualClock clock;
  Json lease;
  int writes = 0;
  std::string cutOff = "nobody";
  Names story;
  Scope first;
  Scope second;
};

TEST_F(Election, OneOfTwoLeadsAndKeepsRenewing) {
  startBoth();
  EXPECT_EQ(story, Names{"a leads"});
  EXPECT_EQ(writes, 12);
  EXPECT_EQ(text(lease, "spec", "renewTime"), "2030-01-01T00:00:55.000000Z");
}

TEST_F(Election, AStandbyWaitsOutTheLeaseOfACrashedLeader) {
  startBoth();
  first.cancel();
  clock.runFor(10s);
  EXPECT_EQ(story, Names{"a leads"});
  clock.runFor(2s);
  EXPECT_EQ(story, (Names{"a leads", "b leads"}));
  EXPECT_EQ(number(lease, "spec", "leaseTransitions"), 1);
}

TEST_F(Election, ALeaderThatCannotRenewStopsBeforeTheNextStarts) {
  startBoth();
  cutOff = "a";
  clock.runFor(15s);
  EXPECT_EQ(story, (Names{"a leads", "a stops", "b leads"}));
}

TEST_F(Election, ALeaderStopsWhenItFindsAnotherHolder) {
  startBoth();
  lease.at("spec").at("holderIdentity") = "c";
  clock.runFor(1s);
  EXPECT_EQ(story, (Names{"a leads", "a stops"}));
}

TEST_F(Election, AReleasedLeaseIsTakenAtOnceButOnlyItsHolderReleasesIt) {
  startBoth();
  release("b");
  EXPECT_EQ(text(lease, "spec", "holderIdentity"), "a");
  first.cancel();
  release("a");
  clock.runFor(600ms);
  EXPECT_EQ(story, (Names{"a leads", "b leads"}));
}

TEST_F(Election, ARestartedLeaderResumesAtOnce) {
  startBoth();
  first.cancel();
  first.spawn(campaign("a"));
  clock.runFor(100ms);
  EXPECT_EQ(story, (Names{"a leads", "a leads"}));
}

}  // namespace
}  // namespace sw::kube
