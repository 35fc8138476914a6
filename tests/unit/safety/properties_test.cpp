// The promise, for any shape of cluster. Nothing here asks the gate's own helpers who is up or what a budget means.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "unit/safety/scene.hpp"

namespace sw::safety {
namespace {

int between(int least, int most) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1)); }
bool oneIn(int odds) { return between(1, odds) == odds; }

MemberName anyMember(const Scene& scene) {
  return std::next(scene.survey.members.begin(), between(1, static_cast<int>(scene.survey.members.size())) - 1)->first;
}

Cause anyCause() { return static_cast<Cause>(between(0, 2)); }

// Members that hold many shards each, with or without leaders, beside a quorum of their own.
Scene anyPool() {
  const int members = between(1, 5);
  Scene scene = Scene::ofPool(members);
  for (int shards = between(1, 4); shards > 0; --shards) {
    Names holders(between(1, std::min(members, 3)));
    int next = between(1, members);
    for (MemberName& holder : holders) holder = "n" + std::to_string(next++ % members);
    Shard& shard = scene.addShard(std::to_string(shards), holders);
    shard.copies[0].leader = oneIn(2);
    shard.replicable = holders.size() > 1 || !oneIn(3);
  }
  scene.addQuorum("the keepers", Quorum::Kind::Fixed, between(1, 5));
  return scene;
}

Scene anyHealthyScene() {
  const int shape = between(0, 2);
  const int copies = between(1, 4);
  Scene scene = shape == 0   ? Scene::ofPrimaries(between(1, 5), copies)
                : shape == 1 ? Scene::ofSentinels(copies, between(1, 5))
                             : anyPool();
  const bool percent = oneIn(4);
  if (oneIn(2)) scene.budget.limit = {Limit::Kind(between(0, 1)), between(0, percent ? 100 : 4), percent};
  scene.budget.scope = oneIn(4) ? Budget::Scope::Pool : Budget::Scope::Shard;
  scene.budget.bindsEvictions = !oneIn(6);
  scene.budget.allowDowntime = oneIn(4);
  if (oneIn(3)) scene.makeEphemeral();
  const bool disposable = oneIn(3);
  for (auto& [name, member] : scene.survey.members) member.expendable = disposable && !member.durable;
  return scene;
}

void addCopyOf(Scene& scene, const MemberName& name) {
  scene.addCopyOf(name, "x" + std::to_string(scene.survey.members.size()));
}

void letSomethingHappen(Scene& scene) {
  const MemberName name = anyMember(scene);
  switch (between(0, 13)) {
    case 0: return scene.lag(name);
    case 1: return scene.cutOff(name);
    case 2: return scene.silence(name);
    case 3: return scene.crash(name);
    case 4: return scene.stop(name);
    case 5: return scene.heal(name);
    case 6: return addCopyOf(scene, name);
    case 7: return scene.settle();
    case 8: scene.member(name).presence = Presence::Unready; return;
    case 9: scene.member(name).sighting = Unknown{"is a mystery", oneIn(2), false}; return;
    case 10: return scene.ledger.grant({name, anyCause()}, scene.podOf(name), scene.now);
    default: scene.ask(name, anyCause());
  }
}

Scene anyScene() {
  Scene scene = anyHealthyScene();
  for (int events = between(0, 5); events > 0; --events) letSomethingHappen(scene);
  return scene;
}

bool isWell(const Scene& scene, const MemberName& name) {
  const Member& member = scene.survey.members.at(name);
  return std::holds_alternative<Known>(member.sighting) && member.presence == Presence::Ready &&
         std::ranges::all_of(scene.survey.shards, [&](const Shard& shard) {
           return shard.copyOn(name) == nullptr || shard.copyOn(name)->sync == Sync::InSync;
         });
}

bool isUp(const Scene& scene, const MemberName& name) { return isWell(scene, name) && !scene.ledger.find(name); }

int countUp(const Scene& scene, const Names& group) {
  return static_cast<int>(std::ranges::count_if(group, [&](const MemberName& name) { return isUp(scene, name); }));
}

int countUp(const Scene& scene, const Shard& shard) {
  return static_cast<int>(
      std::ranges::count_if(shard.copies, [&](const Copy& copy) { return isUp(scene, copy.member); }));
}

bool isWithin(const Limit& limit, int up, int wanted) {
  const int amount = limit.amount * (limit.percent ? wanted : 100);  // In hundredths of a member.
  if (up >= wanted) return true;
  return limit.kind == Limit::Kind::MinAvailable ? up * 100 >= amount : (wanted - up - 1) * 100 < amount;
}

bool destroysData(const Member& member, Cause cause) {
  return (cause == Cause::Retire || !member.durable) && !member.expendable;
}

struct Grant {
  const Scene& after;
  const MemberName& name;
  const Member& member;
  Cause cause;
  bool downtime;

  bool takesAWellMember() const { return isWell(after, name); }
  bool isBudgeted() const { return after.budget.bindsEvictions || cause != Cause::Eviction; }
  bool mayCauseDowntime() const { return after.budget.allowDowntime || member.expendable; }
};

void carryOut(Scene& scene, const HandOver& handOver) {
  for (const Transfer& transfer : handOver.transfers) scene.promote(transfer.to, transfer.shard);
}

// Makes requests of any scene while things happen to it, and checks each that is granted.
void forEachGrant(const std::function<void(const Grant&)>& check) {
  Scene scene = anyScene();
  for (int requests = between(1, 12); requests > 0; --requests) {
    const MemberName name = anyMember(scene);
    const Cause cause = anyCause();
    Verdict verdict = scene.ask(name, cause);
    if (std::holds_alternative<HandOver>(verdict) && oneIn(2)) {
      carryOut(scene, std::get<HandOver>(verdict));
      verdict = scene.ask(name, cause);
    }
    RC_LOG() << scene << name << ": " << verdict << "\n\n";
    if (const auto* allow = std::get_if<Allow>(&verdict)) {
      check({scene, name, scene.member(name), cause, allow->downtime.has_value()});
    }
    if (oneIn(4)) letSomethingHappen(scene);
  }
}

RC_GTEST_PROP(AnyGrant, LeavesEachShardACopyInSyncUnlessItHasButOneAndDowntimeIsDeclared, ()) {
  forEachGrant([](const Grant& grant) {
    if (!grant.isBudgeted() || !grant.takesAWellMember()) return;
    for (const Shard* shard : grant.after.survey.shardsOn(grant.name)) {
      if (countUp(grant.after, *shard) > 0) continue;
      RC_ASSERT(grant.downtime && shard->wanted == 1);
      RC_ASSERT(grant.mayCauseDowntime() || !shard->replicable);
    }
  });
}

RC_GTEST_PROP(AnyGrant, KeepsToTheBudgetOrWhereDowntimeIsAllowedTakesOneMember, ()) {
  forEachGrant([](const Grant& grant) {
    const Budget& budget = grant.after.budget;
    if (!grant.isBudgeted() || !grant.takesAWellMember() || grant.member.pool != budget.pool) return;
    const auto fits = [&](int up, int wanted, bool excused) {
      return isWithin(budget.limit, up, wanted) || (excused && up == wanted - 1);
    };
    if (budget.scope == Budget::Scope::Pool) {
      Names pool;
      for (const auto& [name, member] : grant.after.survey.members) {
        if (member.pool == budget.pool) pool.push_back(name);
      }
      RC_ASSERT(fits(countUp(grant.after, pool), budget.poolSize, grant.mayCauseDowntime()));
      return;
    }
    for (const Shard* shard : grant.after.survey.shardsOn(grant.name)) {
      RC_ASSERT(fits(countUp(grant.after, *shard), shard->wanted, grant.mayCauseDowntime() || !shard->replicable));
    }
  });
}

RC_GTEST_PROP(AnyGrant, LeavesEachQuorumItsMajorityUnlessItIsTooSmallToSpareAnyone, ()) {
  forEachGrant([](const Grant& grant) {
    if (!grant.isBudgeted() || !grant.takesAWellMember()) return;
    for (const Quorum& quorum : grant.after.survey.quorums) {
      const int up = countUp(grant.after, quorum.voters);
      const int voters = static_cast<int>(quorum.voters.size());
      if (std::ranges::count(quorum.voters, grant.name) == 0 || 2 * up > voters) continue;
      RC_ASSERT(voters <= 2 && up == voters - 1);
      RC_ASSERT(grant.downtime || grant.cause == Cause::Retire);
    }
  });
}

RC_GTEST_PROP(AnyGrant, TakesNoLeaderThatHasSomeoneToHandOverTo, ()) {
  forEachGrant([](const Grant& grant) {
    if (!grant.isBudgeted() || !grant.takesAWellMember()) return;
    for (const Shard* shard : grant.after.survey.shardsOn(grant.name)) {
      RC_ASSERT(!shard->copyOn(grant.name)->leader || countUp(grant.after, *shard) == 0);
    }
  });
}

RC_GTEST_PROP(AnyGrant, DestroysOnlyWhatIsProvenToBeInSyncElsewhere, ()) {
  forEachGrant([](const Grant& grant) {
    if (!destroysData(grant.member, grant.cause)) return;
    if (const auto* unknown = std::get_if<Unknown>(&grant.member.sighting)) RC_ASSERT(unknown->accountedFor);
    for (const Shard* shard : grant.after.survey.shardsOn(grant.name)) RC_ASSERT(countUp(grant.after, *shard) > 0);
  });
}

RC_GTEST_PROP(AnyHandOver, GoesToAnElectableCopyInSyncOutsideTheLedgerWhichThenStays, ()) {
  const Scene before = anyScene();
  for (const Shard& shard : before.survey.shards) {
    if (shard.leader() == nullptr) continue;
    Scene scene = before;
    const Verdict verdict = scene.ask(shard.leader()->member, anyCause());
    if (!std::holds_alternative<HandOver>(verdict)) continue;
    RC_LOG() << before << verdict << "\n\n";
    for (const auto& [led, heir] : std::get<HandOver>(verdict).transfers) {
      const Copy* copy = std::ranges::find(scene.survey.shards, led, &Shard::name)->copyOn(heir);
      RC_ASSERT(copy->electable && isUp(scene, heir));
      RC_ASSERT(std::holds_alternative<Refuse>(scene.judge(heir, Cause::Roll)));
    }
  }
}

// Downtime that the user allowed is the exception: a sole copy does not wait for a surplus one that is out of sight.
RC_GTEST_PROP(LosingSightOfAMember, NeverTurnsTheRefusalOfAnotherIntoConsent, ()) {
  const Scene seeing = anyScene();
  const MemberName unseen = anyMember(seeing);
  const Cause cause = anyCause();
  Scene blind = seeing;
  blind.member(unseen).sighting = Unknown{"does not answer", oneIn(2), oneIn(2)};
  for (const auto& [name, member] : seeing.survey.members) {
    if (name == unseen || !std::holds_alternative<Refuse>(seeing.judge(name, cause))) continue;
    const Verdict verdict = blind.judge(name, cause);
    RC_LOG() << blind << name << ": " << verdict << "\n\n";
    RC_ASSERT(!std::holds_alternative<HandOver>(verdict));
    if (const auto* allow = std::get_if<Allow>(&verdict)) RC_ASSERT(allow->downtime.has_value());
  }
}

RC_GTEST_PROP(ASurveyOlderThanARemoval, JustifiesNothing, ()) {
  Scene scene = anyScene();
  const MemberName returned = anyMember(scene);
  scene.ledger.grant({returned}, scene.podOf(returned), scene.now);
  scene.ledger.remove(returned);
  RC_ASSERT(std::holds_alternative<Refuse>(scene.judge(anyMember(scene), anyCause())));
}

RC_GTEST_PROP(ACrashedMember, MayAlwaysRestartOnItsVolume, ()) {
  Scene scene = anyScene();
  const MemberName name = anyMember(scene);
  scene.crash(name);
  scene.member(name).durable = true;
  RC_ASSERT(std::holds_alternative<Allow>(scene.judge(name, Cause::Roll)));
}

// Everyone asks in each round. Then what was granted or prepared takes its course.
RC_GTEST_PROP(AHealthyCluster, CanBeDrainedCompletely, ()) {
  Scene scene = anyHealthyScene();
  const Cause cause = oneIn(2) ? Cause::Roll : Cause::Eviction;
  for (Shard& shard : scene.survey.shards) {
    shard.replicable = shard.replicable || destroysData(scene.member(shard.copies[0].member), cause);
  }
  std::map<MemberName, Verdict> waiting;
  for (const auto& [name, member] : scene.survey.members) waiting[name];

  for (std::size_t rounds = 3 * waiting.size(); rounds > 0 && !waiting.empty(); --rounds) {
    for (auto& [name, verdict] : waiting) verdict = scene.ask(name, cause);
    for (const auto& [name, verdict] : waiting) {
      if (const auto* handOver = std::get_if<HandOver>(&verdict)) carryOut(scene, *handOver);
      if (std::holds_alternative<AddCopy>(verdict)) addCopyOf(scene, name);
      if (!std::holds_alternative<Allow>(verdict)) continue;
      scene.stop(name);
      scene.heal(name);
    }
    std::erase_if(waiting, [](const auto& request) { return std::holds_alternative<Allow>(request.second); });
    scene.settle();
  }
  for (const auto& [name, verdict] : waiting) RC_LOG() << scene << name << ": " << verdict << "\n\n";
  RC_ASSERT(waiting.empty());
}

}  // namespace
}  // namespace sw::safety
