#include "kube/protocol.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/url.hpp"

namespace sw::kube {
namespace {

struct Route {
  std::string_view method;
  std::string_view contentType = "application/json";
  std::string_view query;
};

Route routeOf(Verb verb) {
  constexpr std::string_view asUs = "fieldManager=shardwarden";
  switch (verb) {
    case Verb::Get: return {.method = "GET"};
    case Verb::List: return {.method = "GET", .query = "limit=250"};
    case Verb::Create: return {.method = "POST", .query = asUs};
    case Verb::Apply: return {"PATCH", "application/apply-patch+yaml", "fieldManager=shardwarden&force=true"};
    case Verb::Merge: return {"PATCH", "application/merge-patch+json", asUs};
    case Verb::MergeByKey: return {"PATCH", "application/strategic-merge-patch+json", asUs};
    case Verb::Update:
    case Verb::UpdateStatus: return {.method = "PUT", .query = asUs};
    case Verb::Delete: return {.method = "DELETE"};
  }
  std::unreachable();
}

std::string collectionPath(const Ref& ref) {
  const std::string_view root = ref.resource.apiVersion.contains('/') ? "apis" : "api";
  const std::string scope = ref.ns.empty() ? "" : "/namespaces/" + urlEncoded(ref.ns);
  return fmt::format("/{}/{}{}/{}", root, ref.resource.apiVersion, scope, ref.resource.plural);
}

void addParameter(std::string& target, std::string_view key, std::string_view value) {
  if (!value.empty()) target += fmt::format("{}{}={}", target.contains('?') ? '&' : '?', key, urlEncoded(value));
}

Error::Kind kindOf(std::int64_t status) {
  switch (status) {
    case 400:
    case 403:
    case 422: return Error::Kind::Rejected;
    case 404: return Error::Kind::NotFound;
    case 409: return Error::Kind::Conflict;
    case 410: return Error::Kind::Expired;
    case 504: return Error::Kind::Timeout;
    default: return Error::Kind::Other;
  }
}

std::unexpected<Error> failure(const Resource& resource, std::int64_t code, const Json& status) {
  // A message about a Secret can quote its data.
  if (resource == secrets) return fail(fmt::format("the API server answered {} about a Secret", code), kindOf(code));
  const std::string message = text(status, "message");
  return fail(message.empty() ? fmt::format("the API server answered {}", code) : message, kindOf(code));
}

}  // namespace

net::HttpCall toCall(const Request& request) {
  const Route route = routeOf(request.verb);
  std::string target = collectionPath(request.ref);
  if (request.verb != Verb::List && request.verb != Verb::Create) target += '/' + urlEncoded(request.ref.name);
  if (request.verb == Verb::UpdateStatus) target += "/status";
  if (!route.query.empty()) target += fmt::format("?{}", route.query);
  if (request.verb == Verb::List && !request.ref.name.empty())
    addParameter(target, "fieldSelector", "metadata.name=" + escaped(request.ref.name, R"(\,=)", '\\'));
  addParameter(target, "labelSelector", request.labelSelector);
  addParameter(target, "continue", request.continueToken);
  addParameter(target, "dryRun", request.dryRun ? "All" : "");
  // A trial is the moment to hear of a misspelt field, which the server would otherwise drop.
  addParameter(target, "fieldValidation", request.dryRun && request.verb == Verb::Create ? "Strict" : "");

  std::string body = request.body.is_null() ? "" : serialize(request.body);
  return {.method = std::string(route.method),
          .target = std::move(target),
          .contentType = std::string(route.contentType),
          .body = std::move(body)};
}

net::HttpCall toWatchCall(const Ref& collection, std::string_view labelSelector, std::string_view resourceVersion) {
  std::string target = fmt::format("{}?watch=true&allowWatchBookmarks=true&timeoutSeconds={}",
                                   collectionPath(collection), watchDuration.count());
  addParameter(target, "labelSelector", labelSelector);
  addParameter(target, "resourceVersion", resourceVersion);
  return {.method = "GET", .target = std::move(target)};
}

std::unexpected<Error> statusError(const Resource& resource, int status, std::string_view body) {
  return failure(resource, status, parseJson(body).value_or(nullptr));
}

Result<WatchEvent> parseWatchLine(const Resource& resource, std::string_view line) {
  Result<Json> event = parseJson(line);
  if (!event) return std::unexpected(event.error());
  if (!at(*event, "object").is_object()) return fail("a watch event has no object");
  const std::string type = text(*event, "type");
  Json& object = event->at("object");
  if (type == "ADDED" || type == "MODIFIED") return WatchEvent{WatchEvent::Type::Changed, std::move(object)};
  if (type == "DELETED") return WatchEvent{WatchEvent::Type::Deleted, std::move(object)};
  if (type == "BOOKMARK") return WatchEvent{WatchEvent::Type::Bookmark, std::move(object)};
  if (type == "ERROR") return failure(resource, number(object, "code"), object);
  return fail("a watch event has an unknown type");
}

}  // namespace sw::kube
