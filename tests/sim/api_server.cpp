#include "sim/api_server.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "sim/spec.hpp"

namespace sw::sim {
namespace {

using kube::Verb;
using Type = kube::WatchEvent::Type;

const Json nothing;

json::object& metadata(Json& object) { return object.at("metadata").as_object(); }

void mergePatch(Json& target, const Json& patch) {
  if (!patch.is_object()) {
    target = patch;
    return;
  }
  if (!target.is_object()) target.emplace_object();
  for (const auto& [key, value] : patch.get_object()) {
    if (value.is_null()) {
      target.get_object().erase(key);
    } else {
      mergePatch(target.get_object()[key], value);
    }
  }
}

// Owner references are the one list that the operator patches by key.
json::array mergeOwners(json::array owners, const json::array& changes) {
  for (const Json& change : changes) {
    const auto same = std::ranges::find(owners, at(change, "uid"), [](const Json& owner) { return at(owner, "uid"); });
    if (same != owners.end()) owners.erase(same);
    if (at(change, "$patch") != "delete") owners.push_back(change);
  }
  return owners;
}

bool meets(const Json& object, const Json& preconditions) {
  return std::ranges::all_of(std::array{"uid", "resourceVersion"}, [&](const char* key) {
    return text(preconditions, key).empty() || at(preconditions, key) == at(object, "metadata", key);
  });
}

}  // namespace

bool isReady(const Json& object) {
  return std::ranges::any_of(items(object, "status", "conditions"), [](const Json& condition) {
    return at(condition, "type") == "Ready" && at(condition, "status") == "True";
  });
}

bool isDeleting(const Json& object) { return !at(object, "metadata", "deletionTimestamp").is_null(); }

bool hasLabels(const Json& object, const json::object& labels) {
  const Json& own = at(object, "metadata", "labels");
  return std::ranges::all_of(labels, [&](const auto& label) { return at(own, label.key()) == label.value(); });
}

json::object parseSelector(std::string_view selector) {
  json::object labels;
  for (const std::string_view term : split(selector, ",")) {
    labels[term.substr(0, term.find('='))] = term.substr(term.find('=') + 1);
  }
  return labels;
}

bool Change::beginsDeletion() const {
  return !before.is_null() && !isDeleting(before) && (after.is_null() || isDeleting(after));
}

Result<Json> ApiServer::handle(const kube::Request& request, const Act* act) {
  const auto& [resource, space, name] = request.ref;
  if (request.verb == Verb::List) return list(request);
  const Json& present = find(resource, name);
  if (present.is_null()) {
    if (request.verb != Verb::Create && request.verb != Verb::Apply) return fail("not found", Error::Kind::NotFound);
    if (!meets(present, at(request.body, "metadata"))) return fail("the object is gone", Error::Kind::Conflict);
    return request.dryRun || resource == kube::events ? request.body : insert(resource, name, request.body, act);
  }
  if (request.verb == Verb::Get) return present;
  if (request.verb == Verb::Create) return fail("already exists", Error::Kind::Conflict);
  if (!meets(present, at(request.body, request.verb == Verb::Delete ? "preconditions" : "metadata"))) {
    return fail("the object has been modified", Error::Kind::Conflict);
  }
  return request.dryRun ? present : modify(request, present, act);
}

Result<Json> ApiServer::modify(const kube::Request& request, const Json& present, const Act* act) {
  const auto& [resource, space, name] = request.ref;
  if (request.verb == Verb::UpdateStatus) {
    json::object next;
    for (const auto& [key, value] : fields(present)) {
      if (key != "status") next[key] = value;
    }
    next["status"] = at(request.body, "status");
    return update(resource, name, std::move(next), act);
  }
  Json next = present;
  if (request.verb == Verb::Delete) {
    remove(resource, name, act);
    return next;
  }
  // There is one field manager, so what it no longer applies goes.
  if (request.verb == Verb::Apply || request.verb == Verb::Update) next.as_object().erase("spec");
  Json changes = request.body;
  changes.as_object().erase("status");
  if (const auto& owners = items(changes, "metadata", "ownerReferences");
      request.verb == Verb::MergeByKey && !owners.empty()) {
    metadata(changes)["ownerReferences"] = mergeOwners(items(present, "metadata", "ownerReferences"), owners);
  }
  mergePatch(next, changes);
  return update(resource, name, std::move(next), act);
}

Json ApiServer::list(const kube::Request& request) {
  const json::object selector = parseSelector(request.labelSelector);
  json::array found;
  for (const auto& [name, revision] : collection(request.ref.resource).objects) {
    if (hasLabels(revision->object, selector)) found.push_back(revision->object);
  }
  json::object page{{"metadata", {{"resourceVersion", std::to_string(version_)}}}};
  page["items"] = std::move(found);
  return page;
}

const Json& ApiServer::find(const kube::Resource& resource, const std::string& name) {
  const auto& objects = collection(resource).objects;
  const auto found = objects.find(name);
  return found == objects.end() ? nothing : found->second->object;
}

void ApiServer::create(const kube::Resource& resource, const std::string& name, Json object) {
  mergePatch(object, {{"apiVersion", resource.apiVersion}, {"kind", resource.kind}, {"metadata", {{"name", name}}}});
  insert(resource, name, std::move(object), nullptr);
}

void ApiServer::patch(const kube::Resource& resource, const std::string& name, const Json& changes) {
  Json next = find(resource, name);
  if (next.is_null()) return;
  mergePatch(next, changes);
  update(resource, name, std::move(next), nullptr);
}

void ApiServer::remove(const kube::Resource& resource, const std::string& name, const Act* act) {
  Json next = find(resource, name);
  if (next.is_null() || isDeleting(next)) return;
  if (resource != kube::claims && at(next, "spec", "nodeName").is_null()) return finalize(resource, name, act);
  metadata(next)["deletionTimestamp"] = toRfc3339(stage_.clock.now());
  update(resource, name, std::move(next), act);
}

void ApiServer::finalize(const kube::Resource& resource, const std::string& name, const Act* act) {
  const Json& last = find(resource, name);
  publish(resource, name, {Type::Deleted, last}, act);
  if (resource == modelClusters) collectDependentsOf(last);
}

ApiServer::Collection& ApiServer::collection(const kube::Resource& resource) {
  return collections_.try_emplace(resource, Signal(stage_.clock)).first->second;
}

const Json& ApiServer::insert(const kube::Resource& resource, const std::string& name, Json object, const Act* act) {
  metadata(object)["uid"] = "u" + std::to_string(version_);
  metadata(object)["generation"] = 1;
  publish(resource, name, {Type::Changed, std::move(object)}, act);
  const Json& stored = find(resource, name);
  // What is created for an owner that is gone is collected too.
  for (const Json& owner : items(stored, "metadata", "ownerReferences")) {
    if (!meets(find(modelClusters, text(owner, "name")), owner)) remove(resource, name);
  }
  return stored;
}

const Json& ApiServer::update(const kube::Resource& resource, const std::string& name, Json object, const Act* act) {
  const Json& present = find(resource, name);
  if (object == present) return present;
  if (at(object, "spec") != at(present, "spec")) {
    metadata(object)["generation"] = number(present, "metadata", "generation") + 1;
  }
  publish(resource, name, {Type::Changed, std::move(object)}, act);
  return find(resource, name);
}

// The history keeps every revision alive, so a reference to one holds for the whole run.
void ApiServer::publish(const kube::Resource& resource, const std::string& name, kube::WatchEvent event,
                        const Act* act) {
  const Json& before = find(resource, name);
  metadata(event.object)["resourceVersion"] = std::to_string(++version_);
  const auto revision = std::make_shared<const kube::WatchEvent>(std::move(event));
  Collection& home = collection(resource);
  home.history.emplace_back(version_, revision);
  if (revision->type == Type::Deleted) {
    home.objects.erase(name);
  } else {
    home.objects[name] = revision;
  }
  home.grown.notify();
  for (const auto& observer : observers_) observer({resource, name, before, find(resource, name), act});
}

void ApiServer::collectDependentsOf(const Json& owner) {
  const auto isOwner = [&](const Json& reference) { return at(reference, "uid") == at(owner, "metadata", "uid"); };
  for (auto& [resource, home] : collections_) {
    for (const auto& [name, revision] : std::map(home.objects)) {
      if (std::ranges::any_of(items(revision->object, "metadata", "ownerReferences"), isOwner)) remove(resource, name);
    }
  }
}

}  // namespace sw::sim
