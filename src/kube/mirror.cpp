#include "kube/mirror.hpp"

#include <charconv>
#include <set>

#include "base/log.hpp"

namespace sw::kube {
namespace {

Key keyOf(const Json& object) { return {text(object, "metadata", "namespace"), text(object, "metadata", "name")}; }

// 0 if there is none, as in the reply to a dry run.
std::uint64_t versionOf(const Json& object) {
  const std::string digits = text(object, "metadata", "resourceVersion");
  std::uint64_t version = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), version);
  return version;
}

}  // namespace

Mirror::Mirror(Api& api, Clock& clock, Ref collection, std::string labelSelector, Store store)
    : api_(api),
      clock_(clock),
      collection_(std::move(collection)),
      labelSelector_(std::move(labelSelector)),
      store_(std::move(store)) {}

Task<> Mirror::run() {
  for (State state = State::Listing;;) state = co_await (state == State::Listing ? list() : watch());
}

void Mirror::absorb(const Json& object) {
  // Anything older is either in the store already or has been deleted since.
  if (versionOf(object) > position_) put(object);
}

Task<Mirror::State> Mirror::list() {
  Request request{.verb = Verb::List, .ref = collection_, .labelSelector = labelSelector_};
  std::set<Key> listed;
  Version version = 0;
  do {
    auto page = co_await api_.send(request);
    if (page && versionOf(*page) < position_) page = fail("the list is older than what we have already seen");
    if (!page) {
      co_await pauseAfter(page.error());
      co_return State::Listing;
    }
    for (const Json& object : items(*page, "items")) {
      listed.insert(keyOf(object));
      put(object);
    }
    version = versionOf(*page);
    request.continueToken = text(*page, "metadata", "continue");
  } while (!request.continueToken.empty());

  position_ = version;
  std::vector<Key> missing;
  for (const auto& [key, stored] : versions_) {
    if (!listed.contains(key)) missing.push_back(key);
  }
  for (const Key& key : missing) erase(key, version);
  synced_ = true;
  co_return State::Watching;
}

Task<Mirror::State> Mirror::watch() {
  const Result<> ended = co_await api_.watch(collection_, labelSelector_, std::to_string(position_),
                                             [this](const WatchEvent& event) { apply(event); });
  if (ended) {
    backoff_.reset();
    co_await clock_.sleep(backoff_.next());
  } else {
    co_await pauseAfter(ended.error());
  }
  co_return failedWith(ended, Error::Kind::Expired) ? State::Listing : State::Watching;
}

void Mirror::apply(const WatchEvent& event) {
  backoff_.reset();
  const Version version = versionOf(event.object);
  position_ = std::max(position_, version);
  switch (event.type) {
    case WatchEvent::Type::Changed: put(event.object); break;
    case WatchEvent::Type::Deleted: erase(keyOf(event.object), version); break;
    case WatchEvent::Type::Bookmark: break;
  }
}

void Mirror::put(const Json& object) {
  const Key key = keyOf(object);
  const Version version = versionOf(object);
  const auto [stored, isNew] = versions_.try_emplace(key, version);
  if (!isNew && stored->second >= version) return;
  stored->second = version;
  store_.put(key, object);
}

void Mirror::erase(const Key& key, Version asOf) {
  const auto stored = versions_.find(key);
  if (stored == versions_.end() || stored->second > asOf) return;
  versions_.erase(stored);
  store_.erase(key);
}

Task<> Mirror::pauseAfter(Error error) {
  if (error.kind != Error::Kind::Expired)
    log::warn("cannot follow changes; trying again", {{"kind", collection_.resource.kind}, {"error", error.message}});
  co_await clock_.sleep(backoff_.next());
}

}  // namespace sw::kube
