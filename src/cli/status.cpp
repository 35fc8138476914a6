#include <fmt/ranges.h>

#include <cstdio>
#include <thread>

#include "base/text.hpp"
#include "cli/grid.hpp"
#include "cli/paint.hpp"
#include "cli/session.hpp"

namespace sw::cli {
namespace {

constexpr Duration watchInterval = 300ms;
constexpr auto legend = "n3: member 3, in sync   * leads   ~ catching up   ! down   > being disrupted\n";

std::string headline(const Found& found) {
  const api::Status& status = found.cluster.status;
  const auto holds = [&](std::string_view type) {
    return status.condition(type) != nullptr && status.condition(type)->status == "True";
  };
  std::string state = holds("Ready") ? painted("Ready", Colour::Green) : painted("Not ready", Colour::Yellow);
  if (holds("Stalled")) state = painted(fmt::format("Stalled ({})", status.condition("Stalled")->reason), Colour::Red);
  std::string lines = fmt::format("{}  {}  {} in sync\n", painted(found.title(), Colour::Bold), status.version,
                                  status.inSync.empty() ? "none" : status.inSync);
  if (const api::Condition* ready = status.condition("Ready"))
    lines += fmt::format("  {}: {}\n", state, printable(ready->message));
  const api::Condition* available = status.condition("Available");
  if (available != nullptr && available->message != "every shard serves") {
    lines += fmt::format("  {}: {}\n", holds("Available") ? "Available" : painted("Not available", Colour::Red),
                         printable(available->message));
  }
  return lines;
}

std::string inFlight(const api::Status& status) {
  std::string lines;
  for (const safety::Entry& entry : status.ledger.entries) {
    lines += fmt::format("  {} of {}, since {}", text(api::write(entry.cause)), entry.member,
                         toRfc3339(entry.since).substr(11));
    if (!entry.granted) lines += fmt::format(": handing over to {}", fmt::join(entry.handOverTo, ", "));
    lines += '\n';
  }
  for (const api::Member& member : status.members) {
    if (!member.replaces.empty()) lines += fmt::format("  {} replaces {}\n", member.name, member.replaces);
  }
  for (const api::Move& move : status.moves) {
    lines += fmt::format("  Move of shard {}{}{}\n", printable(move.shard),
                         move.from.empty() ? "" : " from " + move.from, move.to.empty() ? "" : " to " + move.to);
  }
  if (status.shardsOmitted > 0) lines += fmt::format("  {} more rows are not shown\n", status.shardsOmitted);
  return lines;
}

std::string describe(const Found& found, const reconcile::Nodes& nodes, const std::optional<std::string>& stale) {
  const std::string key = found.cluster.spec.placement.zoneKey();
  const auto columnOf = [&](const std::string& name) {
    const auto node = nodes.find(name);
    if (node == nodes.end()) return name;
    return node->second.labels.contains(key) ? node->second.labels.at(key) : "(no zone)";
  };
  return headline(found) + (stale ? fmt::format("  {}: {}\n", painted("Stale", Colour::Yellow), *stale) : "") +
         drawGrid(found.cluster, columnOf) + inFlight(found.cluster.status) + "\n";
}

Task<Result<std::string>> render(Session& session, const Options& options) {
  const auto clusters = co_await session.clusters();
  if (!clusters) co_return std::unexpected(clusters.error());
  const std::set<std::string> watched = co_await session.watchedNamespaces();
  reconcile::Nodes nodes;
  if (options.by == "zone") {
    const auto listed = co_await session.list(kube::nodes, "");
    if (!listed) co_return std::unexpected(listed.error());
    for (const Json& node : *listed) nodes.emplace(text(node, "metadata", "name"), reconcile::Node::parse(node));
  }
  json::array entries;
  std::string lines;
  for (const Found& found : *clusters) {
    const api::Cluster& cluster = found.cluster;
    const std::optional<std::string> stale = staleness(cluster, watched);
    if (!options.json()) lines += describe(found, nodes, stale);
    if (options.json()) {
      entries.push_back({{"kind", cluster.kind},
                         {"namespace", cluster.ns},
                         {"name", cluster.name},
                         {"stale", stale ? Json(*stale) : Json()},
                         {"status", api::write(cluster.status)}});
    }
  }
  if (options.json()) co_return serialize(json::object{{"clusters", std::move(entries)}}) + "\n";
  if (clusters->empty())
    co_return fmt::format("No clusters in {}.\n", session.ns().empty() ? "any namespace" : "namespace " + session.ns());
  co_return lines + legend;
}

}  // namespace

Result<int> status(const Options& options) {
  Session session(options);
  for (std::string shown;;) {
    if (const Result<> opened = session.open(); !opened) return std::unexpected(opened.error());
    const Result<std::string> now = session.await(render(session, options));
    // A watch outlives an API server's restart.
    if (!now && (shown.empty() || !options.watch)) return std::unexpected(now.error());
    const std::string text = now              ? *now
                             : options.json() ? shown
                                              : fmt::format("shardwarden: {}\n", now.error().message);
    if (std::exchange(shown, text) != text) {
      fmt::print("{}{}", options.watch && !options.json() && onTerminal() ? "\x1b[H\x1b[2J" : "", text);
      if (std::fflush(stdout) != 0) return fail("cannot write to standard output");
    }
    if (!options.watch) return 0;
    std::this_thread::sleep_for(watchInterval);
  }
}

}  // namespace sw::cli
