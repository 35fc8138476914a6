#include "api/status.hpp"

#include <algorithm>

namespace sw::api {

using safety::Entry;

template <>
const std::vector<std::string_view>& names<Member::State>() {
  static const std::vector<std::string_view> all{"Pending", "Joining", "InSync",  "CatchingUp",
                                                 "Down",    "Unknown", "Retiring"};
  return all;
}

template <>
const std::vector<std::string_view>& names<safety::Cause>() {
  static const std::vector<std::string_view> all{"Eviction", "Roll", "Retire"};
  return all;
}

template <>
const std::vector<std::string_view>& names<safety::Quorum::Kind>() {
  static const std::vector<std::string_view> all{"Fixed", "Arbiters", "Leaders"};
  return all;
}

template <>
const Shape<safety::Quorum>& shape() {
  using safety::Quorum;
  static const Shape<Quorum> quorum{{
      {"name", &Quorum::name, "What its voters are called."},
      {"kind", &Quorum::kind, "Arbiters also carry out handovers. Among Leaders, a handover passes the vote on."},
      {"voters", &Quorum::voters, "The members of which a majority must be up."},
  }};
  return quorum;
}

template <>
const Shape<Shard>& shape() {
  static const Shape<Shard> shard{{
      {"name", &Shard::name, "Its name, and in brackets how many more shards have just the same copies."},
      {"leader", &Shard::leader, "The member that leads it, if any."},
      {"inSync", &Shard::inSync, "The members whose copy is in sync."},
      {"catchingUp", &Shard::catchingUp, "The members whose copy is behind."},
      {"down", &Shard::down, "The members whose copy does not serve."},
      {"unelectable", &Shard::unelectable, "The members that are in sync, but cannot take the lead yet."},
      {"wanted", &Shard::wanted, "How many copies it should have."},
      {"fewest", &Shard::fewest, "With fewer copies in sync it takes no writes."},
      {"unsettled", &Shard::unsettled, "A change under way, which must end before one of its members may go."},
      {"replicable", &Shard::replicable, "The engine can give it another copy."},
      {"derived", &Shard::derived, "It can be made again from another shard."},
  }};
  return shard;
}

template <>
const Shape<Member>& shape() {
  static const Shape<Member> member{{
      {"name", &Member::name, "The name of its pod and of its claim.", {Need::Required}},
      {"pool", &Member::pool, "The pool that it belongs to."},
      {"index", &Member::index, "Its index in the pool."},
      {"shard", &Member::shard, "Its shard, where a member holds just one."},
      {"role", &Member::role, "`primary` or `replica`, as the engine reports it."},
      {"node", &Member::node, "The node that its pod is on."},
      {"state", &Member::state, "What the last survey found."},
      {"ephemeral", &Member::ephemeral, "It has no volume."},
      {"admitted", &Member::admitted, "It may have been given data. This is recorded before it joins."},
      {"displaced", &Member::displaced, "An eviction is waiting for it to be replaced."},
      {"leaving", &Member::leaving, "Its retirement is past the point at which undoing the edit would keep it."},
      {"replaces", &Member::replaces, "The member that is retired once this one is in sync."},
      {"evacuating", &Member::evacuating, "It is being closed to new data and emptied, before it retires."},
      {"filling", &Member::filling, "It is new, and is still getting its share of the data."},
      {"unaccounted", &Member::unaccounted, "What it holds is not known."},
  }};
  return member;
}

template <>
const Shape<Move>& shape() {
  static const Shape<Move> move{{
      {"shard", &Move::shard, "The shard of which one copy moves.", {Need::Required}},
      {"from", &Move::from, "The member that gives its copy up; none if the shard lacks one."},
      {"to", &Move::to, "The member that gets a copy first; none if the shard has enough."},
      {"releasing", &Move::releasing, "The old copy is being removed, and no longer counts."},
  }};
  return move;
}

template <>
const Shape<Condition>& shape() {
  static const Shape<Condition> condition{{
      {"type", &Condition::type, "Available, Ready or Stalled.", {Need::Required}},
      {"status", &Condition::status, "True or False.", {Need::Required}},
      {"reason", &Condition::reason, "The cause, in one word."},
      {"message", &Condition::message, "The cause, for a person."},
      {"observedGeneration", &Condition::observedGeneration, "The generation that this was judged against."},
      {"lastTransitionTime", &Condition::lastTransitionTime, "When the status last changed."},
  }};
  return condition;
}

template <>
const Shape<Entry>& shape() {
  static const Shape<Entry> entry{{
      {"member", &Entry::member, "The member that counts as down.", {Need::Required}},
      {"cause", &Entry::cause, "Why."},
      {"podUID", &Entry::podUid, "The pod that is to go. The entry ends when a later pod is in sync."},
      {"since", &Entry::since, "When it was first asked for."},
      {"renewed", &Entry::renewed, "When it was last asked for. An unused grant lapses two minutes later."},
      {"granted", &Entry::granted, "The pod may go. Until then the entry stands for a handover."},
      {"handOverTo", &Entry::handOverTo, "The members that take over from it, and are reserved meanwhile."},
  }};
  return entry;
}

namespace {

// The ledger's parts stand at the top of the status.
template <class T>
Field<Status> ledgerField(std::string_view name, T safety::Ledger::* part, std::string_view description) {
  Field<Status> field(name, &Status::founded, description);
  field.schema = &schemaOf<T>;
  field.read = [part](Status& status, const Json& json) { status.ledger.*part = read<T>(json); };
  field.write = [part](const Status& status) { return write(status.ledger.*part); };
  return field;
}

}  // namespace

template <>
const Shape<Status>& shape() {
  static const Shape<Status> status{{
      {"observedGeneration", &Status::observedGeneration, "The generation that this status answers."},
      {"conditions",
       &Status::conditions,
       "Available: every shard serves. Ready: the spec is fully reached and every member is in sync. Stalled: no safe "
       "step is left without a person.",
       {.keywords = {{"maxItems", 8},
                     {"x-kubernetes-list-type", "map"},
                     {"x-kubernetes-list-map-keys", json::array{"type"}}}}},
      {"version", &Status::version, "The highest version that a member has run.", {.keywords = {{"maxLength", 40}}}},
      {"finalizedVersion",
       &Status::finalizedVersion,
       "Where an upgrade can be rolled back: the version that the data is committed to. No older one can run.",
       {.keywords = {{"maxLength", 40}}}},
      {"size", &Status::size, "The present value of the field that `kubectl scale` sets."},
      {"selector", &Status::selector, "Selects the data pool's pods."},
      {"inSync", &Status::inSync, "The members in sync, out of all."},
      {"founded", &Status::founded, "The cluster has been founded, and never is again."},
      {"members", &Status::members, "Every member. One is recorded here before anything is created for it."},
      {"availableNodeIndexes", &Status::availableNodeIndexes,
       "The data pool's live indexes, and the source of truth for them. To restart a member whose data has no other "
       "copy, "
       "the cluster grows by a new one and shrinks again, so indexes climb past its size. They are reserved and never "
       "reused, since a claim may not have been reclaimed yet, and the peers may still know a member at that address. "
       "So "
       "a cluster of two may hold [6, 7]."},
      {"deleteInProgressNodeIndexes", &Status::deleteInProgressNodeIndexes,
       "The data pool's indexes on their way out."},
      {"nextNodeIndexes", &Status::nextNodeIndexes, "For each pool, the lowest index that has never been used."},
      ledgerField(
          "disruptions", &safety::Ledger::entries,
          "The ledger: every eviction, restart and handover under way. Each is written here before it happens."),
      ledgerField("ledgerEpoch", &safety::Ledger::epoch,
                  "Rises when a disruption ends. A survey begun before that cannot justify the next one."),
      {"moves", &Status::moves, "The copies on their way to another member. Each is written here before it begins."},
      {"shards", &Status::shards, "Where the last survey found each shard. The operator itself never goes by this."},
      {"shardsOmitted", &Status::shardsOmitted, "How many entries `shards` lacks, since it holds at most 1000."},
      {"quorums", &Status::quorums, "The groups that must keep a majority, as the last survey found them."},
  }};
  return status;
}

Shard Shard::of(const safety::Shard& shard) {
  Shard shown{.name = shard.name,
              .wanted = shard.wanted,
              .fewest = shard.fewest,
              .unsettled = shard.unsettled.value_or(""),
              .replicable = shard.replicable,
              .derived = shard.derived};
  for (const safety::Copy& copy : shard.copies) {
    if (copy.leader) shown.leader = copy.member;
    if (!copy.leader && !copy.electable && copy.sync == safety::Sync::InSync) shown.unelectable.push_back(copy.member);
    const bool down = copy.sync == safety::Sync::Down;
    (copy.sync == safety::Sync::InSync ? shown.inSync : down ? shown.down : shown.catchingUp).push_back(copy.member);
  }
  for (auto* members : {&shown.inSync, &shown.catchingUp, &shown.down, &shown.unelectable}) std::ranges::sort(*members);
  return shown;
}

safety::Shard Shard::surveyed() const {
  safety::Shard shard{.name = name, .wanted = wanted, .replicable = replicable, .fewest = fewest, .derived = derived};
  if (!unsettled.empty()) shard.unsettled = unsettled;
  const auto add = [&](const std::vector<std::string>& members, safety::Sync sync, const char* note) {
    for (const std::string& member : members)
      shard.copies.push_back({member, sync, member == leader, std::ranges::count(unelectable, member) == 0, note});
  };
  add(inSync, safety::Sync::InSync, "");
  add(catchingUp, safety::Sync::CatchingUp, "is catching up");
  add(down, safety::Sync::Down, "is down");
  return shard;
}

const Member* Status::member(const std::string& name) const {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found == members.end() ? nullptr : &*found;
}

Member* Status::member(const std::string& name) {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found == members.end() ? nullptr : &*found;
}

const Condition* Status::condition(std::string_view type) const {
  const auto found = std::ranges::find(conditions, type, &Condition::type);
  return found == conditions.end() ? nullptr : &*found;
}

}  // namespace sw::api
