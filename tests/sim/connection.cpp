#include "sim/connection.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sw::sim {

Task<> Connection::travel() {
  Dice& dice = stage_.dice;
  return stage_.clock.sleep(dice.percent(weather_.stalledCalls) ? dice.between(200ms, longestDelay / 2)
                                                                : dice.between(5ms, 40ms));
}

template <class T>
Task<Result<T>> Connection::call(bool writes, std::function<Result<T>(const Act&)> effect) {
  const Act act{name_, surveys.empty() ? stage_.now() : *surveys.begin()};
  co_await travel();
  if (stage_.dice.percent(weather_.lostRequests)) co_return fail("the request was lost", Error::Kind::Timeout);
  Result<T> reply = effect(act);
  if (writes && onWrite) onWrite();
  co_await travel();
  if (!stage_.dice.percent(weather_.lostReplies)) co_return reply;
  if (writes) stage_.tell("{} loses a reply", name_);
  co_return fail("the reply was lost", Error::Kind::Timeout);
}

Task<Result<Json>> Connection::send(kube::Request request) {
  const bool writes = request.verb != kube::Verb::Get && request.verb != kube::Verb::List && !request.dryRun;
  return call<Json>(writes,
                    [this, request = std::move(request)](const Act& act) { return server_.handle(request, &act); });
}

Task<Result<>> Connection::command(std::string what, std::function<Result<>(const Act&)> effect) {
  return call<void>(true, [this, what = std::move(what), effect = std::move(effect)](const Act& act) {
    stage_.tell("{} is {}", name_, what);
    Result<> done = effect(act);
    if (!done) stage_.tell("  which fails: {}", done.error().message);
    return done;
  });
}

Task<Result<>> Connection::watch(kube::Ref collection, std::string labelSelector, std::string resourceVersion,
                                 std::function<void(const kube::WatchEvent&)> report) {
  ApiServer::Collection& home = server_.collection(collection.resource);
  const json::object selector = parseSelector(labelSelector);
  const std::int64_t from = toInteger(resourceVersion).value_or(0);
  std::size_t next = std::ranges::count_if(home.history, [&](const auto& entry) { return entry.first <= from; });
  while (true) {
    while (next == home.history.size()) co_await home.grown.wait(1h);
    const bool stalls = stage_.dice.percent(weather_.stalledWatches);
    if (stalls) stage_.tell("{} hears nothing of {} for a while", name_, collection.resource.plural);
    co_await stage_.clock.sleep(stalls ? stage_.dice.between(300ms, longestDelay) : stage_.dice.between(5ms, 60ms));
    while (frozen_.contains(collection.resource)) co_await stage_.clock.sleep(100ms);
    if (stalls && stage_.dice.percent(50)) co_return fail("too old a resource version", Error::Kind::Expired);
    for (; next < home.history.size(); ++next) {
      if (const kube::WatchEvent& event = *home.history[next].second; hasLabels(event.object, selector)) report(event);
    }
  }
}

}  // namespace sw::sim
