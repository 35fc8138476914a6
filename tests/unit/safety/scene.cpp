#include "unit/safety/scene.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace sw::safety {
namespace {

Names enlist(Scene& scene, const std::string& pool, char prefix, int count) {
  Names names;
  for (int index = 0; index < count; ++index) {
    const MemberName& name = names.emplace_back(prefix + std::to_string(index));
    scene.survey.members[name].pool = pool;
    scene.heal(name);
  }
  if (pool == scene.budget.pool) scene.budget.poolSize += count;
  return names;
}

void setCopies(Survey& survey, const MemberName& name, Sync sync, bool electable, const std::string& note = "") {
  for (Shard& shard : survey.shards) {
    for (Copy& copy : shard.copies) {
      if (copy.member == name) copy = {name, sync, copy.leader, electable, note};
    }
  }
}

void loseSightOf(Scene& scene, const MemberName& name, Presence presence, const std::string& why) {
  scene.member(name).presence = presence;
  scene.member(name).sighting = Unknown{.why = why, .seenByPeers = presence == Presence::Ready, .accountedFor = true};
  setCopies(scene.survey, name, Sync::Down, false, why);
}

}  // namespace

Scene Scene::ofPrimaries(int shards, int copies) {
  Scene scene;
  Quorum& primaries = scene.survey.quorums.emplace_back("the primaries", Quorum::Kind::Leaders);
  for (char name = 'a'; std::ssize(scene.survey.shards) < shards; ++name) {
    primaries.voters.push_back(scene.addShard({name}, enlist(scene, "data", name, copies)).leader()->member);
  }
  return scene;
}

Scene Scene::ofSentinels(int copies, int sentinels) {
  Scene scene;
  scene.addShard("a", enlist(scene, "data", 'a', copies));
  scene.addQuorum("the sentinels", Quorum::Kind::Arbiters, sentinels);
  return scene;
}

Scene Scene::ofPool(int members) {
  Scene scene;
  enlist(scene, "data", 'n', members);
  return scene;
}

Shard& Scene::addShard(const std::string& name, const Names& holders) {
  Shard& shard = survey.shards.emplace_back(Shard{.name = name, .wanted = static_cast<int>(holders.size())});
  for (const MemberName& holder : holders) shard.copies.push_back({holder, Sync::InSync, shard.copies.empty()});
  return shard;
}

void Scene::addQuorum(const std::string& name, Quorum::Kind kind, int voters) {
  survey.quorums.push_back({name, kind, enlist(*this, "votes", kind == Quorum::Kind::Arbiters ? 's' : 'k', voters)});
}

void Scene::addCopyOf(const MemberName& original, const MemberName& name) {
  survey.members[name] = member(original);
  for (Shard& shard : survey.shards) {
    if (shard.copyOn(original) != nullptr) shard.copies.push_back({name});
  }
  heal(name);
}

std::string Scene::podOf(const MemberName& name) const {
  return name + "/" + std::to_string(podsGone.contains(name) ? podsGone.at(name) : 0);
}

void Scene::makeEphemeral() {
  for (auto& [name, member] : survey.members) member.durable = member.pool != budget.pool;
}

void Scene::lag(const MemberName& name) {
  heal(name);
  setCopies(survey, name, Sync::CatchingUp, false, "is still loading");
}

void Scene::cutOff(const MemberName& name) {
  heal(name);
  setCopies(survey, name, Sync::InSync, false);
}

void Scene::silence(const MemberName& name) { loseSightOf(*this, name, Presence::Ready, "does not answer"); }
void Scene::crash(const MemberName& name) { loseSightOf(*this, name, Presence::Unready, "is not running"); }

void Scene::stop(const MemberName& name) {
  loseSightOf(*this, name, Presence::Gone, "has no pod");
  ++podsGone[name];
}

void Scene::heal(const MemberName& name) {
  member(name).presence = Presence::Ready;
  member(name).sighting = Known{.joined = true};
  setCopies(survey, name, Sync::InSync, true);
}

void Scene::promote(const MemberName& name, const std::string& shard) {
  Shard& led = *std::ranges::find(survey.shards, shard, &Shard::name);
  for (Quorum& quorum : survey.quorums) {
    if (quorum.kind == Quorum::Kind::Leaders) std::ranges::replace(quorum.voters, led.leader()->member, name);
  }
  for (Copy& copy : led.copies) copy.leader = copy.member == name;
}

Verdict Scene::judge(const MemberName& name, Cause cause) const {
  return safety::judge(survey, ledger, budget, {name, cause});
}

Verdict Scene::ask(const MemberName& name, Cause cause) {
  Verdict verdict = judge(name, cause);
  if (std::holds_alternative<Allow>(verdict)) ledger.grant({name, cause}, podOf(name), now);
  if (const auto* handOver = std::get_if<HandOver>(&verdict)) {
    ledger.reserve({name, cause}, podOf(name), handOver->targets(), now);
  }
  return verdict;
}

void Scene::settle() {
  for (const auto& [name, member] : survey.members) {
    if (member.presence != Presence::Gone) ledger.settle(name, podOf(name), survey, now);
  }
  ledger.settleHandOvers(survey);
  survey.ledgerEpoch = ledger.epoch;
}

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  if (const auto* allow = std::get_if<Allow>(&verdict)) {
    return out << "allow" << (allow->downtime ? ", with downtime: " + *allow->downtime : "");
  }
  return out << (std::holds_alternative<Refuse>(verdict) ? "refuse: " : "prepare: ") << explain(verdict);
}

std::ostream& operator<<(std::ostream& out, const Ledger& ledger) {
  static constexpr std::array causes{"eviction", "roll", "retirement"};
  for (const Entry& entry : ledger.entries) {
    out << "ledger: " << causes.at(std::to_underlying(entry.cause)) << " of " << entry.member
        << (entry.granted ? " granted" : " awaits a handover");
    for (const MemberName& target : entry.handOverTo) out << ", " << target << " reserved";
    out << '\n';
  }
  return out << (ledger.entries.empty() ? "ledger: empty\n" : "");
}

std::ostream& operator<<(std::ostream& out, const Scene& scene) {
  for (const Shard& shard : scene.survey.shards) {
    out << "shard " << shard.name << ':';
    for (const Copy& copy : shard.copies) out << ' ' << copy.member << (copy.leader ? "*" : "");
    out << '\n';
  }
  for (const Quorum& quorum : scene.survey.quorums) {
    out << quorum.name << ':';
    for (const MemberName& voter : quorum.voters) out << ' ' << voter;
    out << '\n';
  }
  for (const auto& [name, member] : scene.survey.members) {
    if (const auto ailment = scene.survey.ailment(name)) out << *ailment << '\n';
  }
  return scene.ledger.entries.empty() ? out : out << scene.ledger;
}

}  // namespace sw::safety
