// What the model engine does about its findings.

#include <algorithm>

#include "reconcile/plan.hpp"
#include "sim/model_engine.hpp"

namespace sw::sim {
namespace {

using reconcile::Plan;

bool isAboutToStop(const Plan& plan, const api::Member& member) {
  const safety::Entry* entry = plan.status.ledger.find(member.name);
  return entry != nullptr && entry->podUid == plan.world.pod(member.name)->uid;
}

}  // namespace

void ModelFindings::tend(Plan& plan) const {
  if (!founded) return found(plan);
  for (const api::Member& member : plan.status.members) join(plan, member);
  forgetTheDeparted(plan);
  if (reach_.database.shape == Shape::Primaries) {
    tendPrimaries(plan);
  } else {
    keepFences(plan);
  }
}

// Only a cluster that has never been founded, and whose members are all known to be empty.
void ModelFindings::found(Plan& plan) const {
  const std::vector<api::Member>& all = plan.status.members;
  const auto isEmpty = [&](const api::Member& member) {
    return answered_.contains(member.name) ? !answered_.at(member.name) : !member.admitted || member.leaving;
  };
  const auto founder = std::ranges::find_if(all, [&](const api::Member& member) {
    return member.pool == world_.pools.back().name && member.admitted && !member.leaving;
  });
  if (plan.status.founded || founder == all.end() || !std::ranges::all_of(all, isEmpty)) {
    return plan.waitFor("the catalog cannot be read");
  }
  order(plan, "founding the cluster", founder->name,
        [this, name = founder->name, shard = founder->shard](Database& database, const Act&) -> Result<> {
          // As with a real bootstrap, the founder first asks the peers that it can reach.
          const auto objects = [&](const auto& peer) { return peer.second.running && peer.second.joined; };
          if (std::ranges::any_of(database.servers, objects)) return fail("a peer has a cluster already");
          reach_.referee.judgeFounding();
          database.join(name);
          if (shard) database.openShard(*shard, {name});
          return {};
        });
}

void ModelFindings::join(Plan& plan, const api::Member& member) const {
  if (!member.admitted || member.leaving || !answered_.contains(member.name) || answered_.at(member.name)) return;
  if (isAboutToStop(plan, member)) return;
  order(plan, "joining " + member.name, member.name, [name = member.name](Database& database, const Act&) -> Result<> {
    database.join(name);
    return {};
  });
}

// Those that have stopped for good, and those that a lost status has left behind.
void ModelFindings::forgetTheDeparted(Plan& plan) const {
  for (const std::string& name : listed_) {
    const bool stranger = plan.status.member(name) == nullptr && world_.pod(name) == nullptr;
    if (!stranger && !plan.forgettable.contains(name)) continue;
    order(plan, "forgetting " + name, "", [this, name](Database& database, const Act& act) -> Result<> {
      if (database.server(name) != nullptr && database.server(name)->running) return fail("it is running");
      reach_.referee.judgeDataRemoval(name, act);
      database.forget(name);
      return {};
    });
  }
}

void ModelFindings::tendPrimaries(Plan& plan) const {
  // Shards come and go one at a time, and a command that was planned for an earlier layout is refused.
  const auto relayout = [&](const std::string& what, const std::string& member,
                            std::function<Result<>(Database&)> change) {
    order(plan, what, member, [this, change = std::move(change)](Database& database, const Act&) {
      return database.layout == layout_ ? change(database) : fail("the layout has changed");
    });
  };
  const int wanted = *world_.pools.front().shards;
  if (!shards.empty() && std::stoi(shards.back().name) >= wanted) {
    relayout("merging shard " + shards.back().name, "",
             [id = std::stoi(shards.back().name)](Database& database) { return database.mergeShard(id); });
  }
  bool opening = false;
  for (const api::Member& member : plan.status.members) {
    if (!mayTakeData(plan, member) || !world_.wantsShardOf(member)) continue;
    if (const safety::Shard* own = shard(*member.shard)) {
      if (own->copyOn(member.name) == nullptr) {
        plan.order(fmt::format("copying shard {} to {}", own->name, member.name),
                   [this, move = api::Move{own->name, "", member.name}] { return addCopy(move); });
      }
    } else if (!isAboutToStop(plan, member) && !std::exchange(opening, true)) {
      relayout(fmt::format("opening shard {}", *member.shard), member.name, [member](Database& database) -> Result<> {
        database.openShard(*member.shard, {member.name});
        return {};
      });
    }
  }
}

void ModelFindings::keepFences(Plan& plan) const {
  for (const api::Member& member : plan.status.members) {
    if (member.pool != dataPool || !members.contains(member.name)) continue;
    const bool goes = member.leaving || member.evacuating;
    if (members.at(member.name).fenced == goes) continue;
    order(plan, (goes ? "fencing " : "unfencing ") + member.name, "",
          [goes, name = member.name](Database& database, const Act&) -> Result<> {
            if (goes) database.fenced.insert(name);
            if (!goes) database.fenced.erase(name);
            return {};
          });
  }
}

const reconcile::Mover* ModelFindings::mover() const {
  return founded && reach_.database.shape == Shape::Tablets ? this : nullptr;
}

Task<Result<>> ModelFindings::addCopy(api::Move move) const {
  return send(fmt::format("copying shard {} to {}", move.shard, move.to), move.to,
              [shard = std::stoi(move.shard), member = move.to](Database& database, const Act&) -> Result<> {
                if (!database.shards.contains(shard) || database.fenced.contains(member))
                  return fail("it cannot go there");
                database.addCopy(shard, member);
                return {};
              });
}

// Like Solr, it removes any copy that it is told to, a leader or the last.
Task<Result<>> ModelFindings::dropCopy(api::Move move) const {
  return send(
      fmt::format("removing shard {} from {}", move.shard, move.from), "",
      [this, shard = std::stoi(move.shard), member = move.from](Database& database, const Act& act) -> Result<> {
        reach_.referee.judgeRelease(shard, member, act);
        database.dropCopy(shard, member);
        return {};
      });
}

Task<Result<>> ModelFindings::handOver(safety::MemberName from, safety::Transfer transfer) const {
  const int id = std::stoi(transfer.shard);
  const auto begin = [&](Database& database, const Act& act) {
    Result<> begun = database.beginHandOver(id, from, transfer.to);
    if (begun) reach_.referee.judgeHandOver(id, transfer.to, act);
    return begun;
  };
  const Result<> begun =
      co_await send(fmt::format("handing shard {} from {} to {}", id, from, transfer.to), from, begin);
  if (!begun) co_return begun;
  const std::map<int, Shard>& live = reach_.database.shards;
  while (live.contains(id) && !live.at(id).heir.empty()) co_await reach_.stage.clock.sleep(50ms);
  co_return live.contains(id) && live.at(id).leader == transfer.to ? Result<>{} : fail("the handover was aborted");
}

void ModelFindings::order(Plan& plan, const std::string& what, const std::string& member, Effect effect) const {
  plan.order(what, [this, what, member, effect = std::move(effect)] { return send(what, member, effect); });
}

Task<Result<>> ModelFindings::send(std::string what, const std::string& member, Effect effect) const {
  return reach_.connection.command(std::move(what), [this, member, effect = std::move(effect)](const Act& act) {
    const Server* server = reach_.database.server(member);
    const reconcile::Pod* pod = world_.pod(member);
    const bool reached =
        member.empty() || (server != nullptr && pod != nullptr && server->running && server->podUid == pod->uid &&
                           reach_.stage.now() >= server->unreachableUntil);
    return reached ? effect(reach_.database, act) : fail(member + " does not answer");
  });
}

bool ModelFindings::mayTakeData(const Plan& plan, const api::Member& member) const {
  return member.admitted && !member.leaving && !plan.unwanted.contains(member.name) &&
         answered_.contains(member.name) && answered_.at(member.name);
}

}  // namespace sw::sim
