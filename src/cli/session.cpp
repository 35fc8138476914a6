#include "cli/session.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "kube/client.hpp"
#include "kube/listing.hpp"
#include "reconcile/names.hpp"

namespace sw::cli {

Result<> Session::open() {
  if (api_ && (!credentials_.expires || loop_.now() + 10s < *credentials_.expires)) return {};
  Result<kube::Credentials> credentials = kube::loadCredentials(options_.kubeconfig, options_.context);
  if (!credentials) return std::unexpected(credentials.error());
  credentials_ = *std::move(credentials);
  api_ = kube::connect(loop_, credentials_);
  return {};
}

std::string Session::ns() const {
  if (options_.allNamespaces) return "";
  return options_.ns.empty() ? credentials_.ns : options_.ns;
}

Task<Result<json::array>> Session::list(kube::Resource resource, std::string ns, std::string labelSelector) {
  return kube::listAll(*api_, {resource, std::move(ns)}, std::move(labelSelector));
}

Task<Result<std::vector<Found>>> Session::clusters() {
  const std::size_t slash = options_.name.find('/');
  const std::string kind =
      slash == std::string::npos ? "" : lowerCase(options_.name.substr(0, std::min(slash, options_.name.find('.'))));
  const std::string name = options_.name.substr(slash + 1);
  std::vector<const reconcile::Engine*> kinds = engines();
  std::erase_if(kinds, [&](const reconcile::Engine* engine) {
    return !kind.empty() && kind != lowerCase(engine->resource.kind) && kind != engine->resource.plural;
  });
  if (kinds.empty()) co_return fail(fmt::format("Shardwarden has no kind named \"{}\"", kind));

  Result<std::vector<Found>> found = co_await find(kinds, name);
  const bool missed = found ? found->empty() : failedWith(found, Error::Kind::Rejected);
  if (name.empty() || !missed) co_return found;
  found = co_await find(kinds, "");
  if (!found) co_return found;
  std::vector<std::string> others;
  for (const Found& other : *found | std::views::take(10)) others.push_back(other.cluster.name);
  co_return fail(fmt::format("there is no cluster named \"{}\" in {}{}{}", name,
                             ns().empty() ? "any namespace" : "namespace " + ns(), others.empty() ? "" : "; it has ",
                             fmt::join(others, ", ")));
}

Task<Result<std::vector<Found>>> Session::find(std::vector<const reconcile::Engine*> kinds, std::string name) {
  std::vector<Task<Result<json::array>>> listing;
  listing.reserve(kinds.size());
  for (const reconcile::Engine* engine : kinds)
    listing.push_back(kube::listAll(*api_, {engine->resource, ns(), name}, ""));
  const std::vector<Result<json::array>> lists = co_await all(std::move(listing));
  std::vector<Found> found;
  std::optional<Error> forbidden;  // A person may have rights to some kinds only.
  bool installed = false;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    if (failedWith(lists[i], Error::Kind::NotFound)) continue;
    installed = true;
    if (failedWith(lists[i], Error::Kind::Rejected)) {
      forbidden = forbidden.value_or(lists[i].error());
      continue;
    }
    if (!lists[i]) co_return std::unexpected(lists[i].error());
    for (const Json& object : *lists[i]) found.push_back({kinds[i], api::Cluster::parse(object)});
  }
  if (found.empty() && forbidden) co_return std::unexpected(*forbidden);
  if (!installed)
    co_return fail("Shardwarden's CustomResourceDefinitions are not installed on this Kubernetes cluster");
  co_return found;
}

Task<Result<Found>> Session::cluster() {
  if (options_.name.empty() || options_.name.ends_with('/')) co_return fail("the cluster's name is empty");
  const Result<std::vector<Found>> found = co_await clusters();
  if (!found) co_return std::unexpected(found.error());
  if (found->size() == 1) co_return found->front();
  co_return fail(fmt::format("several kinds have a cluster named \"{0}\"; say which, as in {1}/{0}", options_.name,
                             lowerCase(found->front().cluster.kind)));
}

Task<std::set<std::string>> Session::watchedNamespaces() {
  constexpr std::string_view flag = "--watch-namespace=";
  const auto pods = co_await list(kube::pods, "", fmt::format("{}={}", reconcile::label::kind, reconcile::manager));
  if (!pods) co_return std::set<std::string>{""};
  std::set<std::string> watched;
  for (const Json& object : *pods) {
    if (const auto pod = reconcile::Pod::parse(object); !pod.ready || pod.deleting) continue;
    std::string ns;
    for (const Json& container : items(object, "spec", "containers")) {
      for (const Json& argument : items(container, "args")) {
        if (text(argument).starts_with(flag)) ns = text(argument).substr(flag.size());
      }
    }
    watched.insert(ns);
  }
  co_return watched;
}

Result<int> inSession(const Options& options, Task<Result<int>> (*command)(Session&, const Options&)) {
  Session session(options);
  if (const Result<> opened = session.open(); !opened) return std::unexpected(opened.error());
  return session.await(command(session, options));
}

std::optional<std::string> staleness(const api::Cluster& cluster, const std::set<std::string>& watchedNamespaces) {
  if (!watchedNamespaces.contains("") && !watchedNamespaces.contains(cluster.ns))
    return "no replica of the operator is ready";
  if (cluster.status.observedGeneration == cluster.generation) return std::nullopt;
  return "the operator has not seen the latest edit yet";
}

std::vector<std::string> namesOf(Names what, const Options& options) {
  std::vector<std::string> names;
  Session session(options);
  if (!session.open()) return names;
  if (what == Names::Nodes) {
    for (const Json& node : session.await(session.list(kube::nodes, "")).value_or(json::array()))
      names.push_back(text(node, "metadata", "name"));
    return names;
  }
  for (const Found& found : session.await(session.clusters()).value_or(std::vector<Found>())) {
    if (what == Names::Clusters) names.push_back(found.cluster.name);
    if (what != Names::Members) continue;
    for (const api::Member& member : found.cluster.status.members) names.push_back(member.name);
  }
  return names;
}

}  // namespace sw::cli
