#include "sim/narrator.hpp"

#include <fmt/ranges.h>

#include "sim/spec.hpp"

namespace sw::sim {
namespace {

std::string rosterOf(const api::Status& status) {
  std::vector<std::string> members;
  members.reserve(status.members.size());
  for (const api::Member& member : status.members) {
    members.push_back(fmt::format("{}{}{}{}{}{}", member.name, member.shard ? fmt::format("/s{}", *member.shard) : "",
                                  member.admitted ? "" : " new", member.displaced ? " displaced" : "",
                                  member.leaving ? " leaving" : "",
                                  member.replaces.empty() ? "" : " for " + member.replaces));
  }
  return fmt::format("members [{}]", fmt::join(members, ", "));
}

std::string ledgerOf(const api::Status& status) {
  static constexpr std::array causes{"evict", "roll", "retire"};
  std::vector<std::string> entries;
  entries.reserve(status.ledger.entries.size());
  for (const safety::Entry& entry : status.ledger.entries) {
    entries.push_back(fmt::format("{} {}{}{}{}", causes.at(std::to_underlying(entry.cause)), entry.member,
                                  entry.granted ? " granted" : "", entry.handOverTo.empty() ? "" : " to ",
                                  fmt::join(entry.handOverTo, " and ")));
  }
  return fmt::format("ledger [{}]", fmt::join(entries, ", "));
}

std::string movesOf(const api::Status& status) {
  std::vector<std::string> moves;
  moves.reserve(status.moves.size());
  for (const api::Move& move : status.moves) {
    moves.push_back(fmt::format("{} from {}{}{}{}", move.shard, move.from, move.to.empty() ? "" : " to ", move.to,
                                move.releasing ? " releasing" : ""));
  }
  return fmt::format("moves [{}]", fmt::join(moves, ", "));
}

std::string readinessOf(const api::Status& status) {
  const api::Condition* ready = status.condition("Ready");
  return ready == nullptr ? "no conditions" : fmt::format("{}: {}", ready->reason, ready->message);
}

}  // namespace

void narrate(Stage& stage, const Change& change) {
  const std::string by = change.act == nullptr ? "someone" : change.act->by;
  if (change.beginsDeletion()) return stage.tell("{} deletes {} {}", by, change.resource.kind, change.name);
  if (change.resource != modelClusters) {
    if (change.before.is_null()) stage.tell("{} creates {} {}", by, change.resource.kind, change.name);
    return;
  }
  if (at(change.before, "spec") != at(change.after, "spec")) {
    stage.tell("the spec is {}", serialize(at(change.after, "spec")));
  }
  if (change.act == nullptr) return;
  const auto before = api::read<api::Status>(at(change.before, "status"));
  const auto after = api::read<api::Status>(at(change.after, "status"));
  for (const auto part : {rosterOf, ledgerOf, movesOf, readinessOf}) {
    if (part(before) != part(after)) stage.tell("{} records {}", by, part(after));
  }
}

}  // namespace sw::sim
