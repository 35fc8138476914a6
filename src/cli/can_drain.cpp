#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cli/outlook.hpp"
#include "cli/paint.hpp"
#include "cli/session.hpp"
#include "reconcile/names.hpp"
#include "reconcile/store.hpp"

namespace sw::cli {
namespace {

using Outlooks = std::vector<std::pair<Found, Outlook>>;

struct Part {
  std::vector<std::string> Outlook::* sentences;
  const char* key;
  const char* heading;
  Colour colour;
};

constexpr std::array parts{Part{&Outlook::obstacles, "obstacles", "no", Colour::Red},
                           Part{&Outlook::stale, "stale", "stale", Colour::Yellow},
                           Part{&Outlook::downtime, "downtime", "downtime", Colour::Yellow},
                           Part{&Outlook::copies, "copies", "copy first", Colour::None},
                           Part{&Outlook::handOvers, "handOvers", "hand over", Colour::None}};

Task<Result<std::set<std::string>>> chosenNodes(Session& session, const Options& options,
                                                const reconcile::Nodes& known) {
  std::set<std::string> names;
  for (const std::string& given : options.nodes) {
    const std::string name = given.starts_with("node/") ? given.substr(5) : given;
    if (!known.contains(name)) co_return fail(fmt::format("there is no node named \"{}\"", name));
    names.insert(name);
  }
  if (!names.empty()) co_return names;
  if (options.selector.empty()) co_return fail("name the nodes, or select them with -l");
  const auto selected = co_await session.list(kube::nodes, "", options.selector);
  if (!selected) co_return std::unexpected(selected.error());
  for (const Json& node : *selected) names.insert(text(node, "metadata", "name"));
  if (names.empty()) co_return fail(fmt::format("no node matches \"{}\"", options.selector));
  co_return names;
}

// Only the kinds that have a pod on the nodes are read, so only they need a right.
Task<Result<Outlooks>> lookAhead(Session& session, std::shared_ptr<const reconcile::Nodes> known,
                                 std::set<std::string> nodes) {
  const auto objects =
      co_await session.list(kube::pods, "", fmt::format("{}={}", reconcile::label::managedBy, reconcile::manager));
  if (!objects) co_return std::unexpected(objects.error());
  std::map<reconcile::ClusterKey, std::map<std::string, reconcile::Pod>> pods;
  std::set<reconcile::ClusterKey> touched;
  for (const Json& object : *objects) {
    const auto pod = reconcile::Pod::parse(object);
    pods[reconcile::ClusterKey::of(pod)].emplace(pod.name, pod);
    if (nodes.contains(pod.node)) touched.insert(reconcile::ClusterKey::of(pod));
  }
  Outlooks outlooks;
  for (const reconcile::Engine* engine : session.engines()) {
    const std::string kind = lowerCase(engine->resource.kind);
    if (std::ranges::count(touched, kind, &reconcile::ClusterKey::kind) == 0) continue;
    const auto clusters = co_await session.list(engine->resource, "");
    if (!clusters) co_return std::unexpected(clusters.error());
    for (const Json& object : *clusters) {
      const Found found{engine, api::Cluster::parse(object)};
      const reconcile::ClusterKey key{kind, found.cluster.ns, found.cluster.name};
      if (!touched.contains(key) || found.cluster.deleting) continue;
      reconcile::World world{.engine = engine, .cluster = found.cluster, .pods = std::move(pods[key]), .nodes = known};
      outlooks.emplace_back(found, outlookFor(world, nodes));
    }
  }
  co_return outlooks;
}

void printJson(const Outlooks& outlooks, const std::set<std::string>& nodes, std::string_view answer) {
  json::array clusters;
  for (const auto& [found, outlook] : outlooks) {
    json::object entry{{"kind", found.cluster.kind},
                       {"namespace", found.cluster.ns},
                       {"name", found.cluster.name},
                       {"members", json::array(outlook.members.begin(), outlook.members.end())}};
    for (const Part& part : parts)
      entry[part.key] = json::array((outlook.*part.sentences).begin(), (outlook.*part.sentences).end());
    clusters.push_back(std::move(entry));
  }
  fmt::print("{}\n",
             serialize(json::object{
                 {"answer", answer}, {"nodes", json::array(nodes.begin(), nodes.end())}, {"clusters", clusters}}));
}

void printText(const Outlooks& outlooks) {
  for (const auto& [found, outlook] : outlooks) {
    fmt::print("{}: {}\n", painted(found.title(), Colour::Bold), fmt::join(outlook.members, ", "));
    for (const Part& part : parts) {
      for (const std::string& sentence : outlook.*part.sentences)
        fmt::print("  {} {}\n", painted(fmt::format("{:<10}", part.heading), part.colour), printable(sentence));
    }
  }
  if (!outlooks.empty()) fmt::print("\n");
}

Task<Result<int>> judgeNodes(Session& session, const Options& options) {
  const auto listed = co_await session.list(kube::nodes, "");
  if (!listed) co_return std::unexpected(listed.error());
  const auto known = std::make_shared<reconcile::Nodes>();
  for (const Json& node : *listed) known->emplace(text(node, "metadata", "name"), reconcile::Node::parse(node));
  const auto nodes = co_await chosenNodes(session, options, *known);
  if (!nodes) co_return std::unexpected(nodes.error());
  Result<Outlooks> outlooks = co_await lookAhead(session, known, *nodes);
  if (!outlooks) co_return std::unexpected(outlooks.error());
  const std::set<std::string> watched = co_await session.watchedNamespaces();
  for (auto& [found, outlook] : *outlooks) {
    if (const auto why = staleness(found.cluster, watched)) outlook.stale.push_back(*why);
  }

  // One cluster that is sure to refuse settles it, however stale another is.
  const bool blocked = std::ranges::any_of(
      *outlooks, [](const auto& one) { return !one.second.obstacles.empty() && one.second.stale.empty(); });
  const bool stale = std::ranges::any_of(*outlooks, [](const auto& one) { return !one.second.stale.empty(); });
  const int code = blocked ? 1 : stale ? 2 : 0;
  if (options.json()) {
    printJson(*outlooks, *nodes, std::array{"Yes", "No", "Unknown"}.at(code));
    co_return code;
  }
  printText(*outlooks);
  const std::string them = fmt::format("{}", fmt::join(*nodes, ", "));
  const char* together = nodes->size() > 1 ? " together" : "";
  if (code == 0) fmt::print("{} {} can be down{}.\n", painted("Yes:", Colour::Green), them, together);
  if (code == 1)
    fmt::print("{} {} cannot be down{}. A drain would wait until pods are back elsewhere.\n",
               painted("No:", Colour::Red), them, together);
  if (code == 2) fmt::print("{} what is known of these clusters is stale.\n", painted("Unknown:", Colour::Yellow));
  co_return code;
}

}  // namespace

Result<int> canDrain(const Options& options) { return inSession(options, judgeNodes); }

}  // namespace sw::cli
