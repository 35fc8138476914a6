#include "kube/events.hpp"

#include <fmt/format.h>

#include "base/crypto.hpp"
#include "base/log.hpp"

namespace sw::kube {
namespace {

constexpr Duration quietPeriod = 10min;
constexpr std::size_t maxRemembered = 1024;
constexpr std::size_t maxInFlight = 64;

}  // namespace

void EventRecorder::record(const Ref& about, const std::string& uid, Type type, std::string reason,
                           std::string message) {
  if (inFlight_.size() >= maxInFlight) return;
  json::object event{
      {"apiVersion", events.apiVersion},
      {"kind", events.kind},
      {"involvedObject", json::object{{"apiVersion", about.resource.apiVersion},
                                      {"kind", about.resource.kind},
                                      {"namespace", about.ns},
                                      {"name", about.name},
                                      {"uid", uid}}},
      {"type", type == Type::Normal ? "Normal" : "Warning"},
      {"reason", std::move(reason)},
      {"message", std::move(message)},
      {"source", json::object{{"component", "shardwarden"}}},
      {"reportingComponent", "shardwarden"},
      {"reportingInstance", identity_},
      {"count", 1},
  };
  const std::string digest = sha256Hex(serialize(event)).substr(0, 12);
  if (!isNews(digest)) return;

  // The time comes first in the name, so that Events of the same second list in order.
  const Time now = clock_.now();
  Ref ref{events, about.ns.empty() ? "default" : about.ns,
          fmt::format("{}.{:x}{}", about.name, now.time_since_epoch().count(), digest)};
  event["metadata"] = json::object{{"namespace", ref.ns}, {"name", ref.name}};
  event["firstTimestamp"] = toRfc3339(now);
  event["lastTimestamp"] = toRfc3339(now);
  inFlight_.spawn(create({.verb = Verb::Create, .ref = std::move(ref), .body = std::move(event)}));
}

bool EventRecorder::isNews(const std::string& digest) {
  const Duration now = clock_.monotonic();
  while (!recent_.empty() && now - recent_.front().at >= quietPeriod) recent_.pop_front();
  if (std::ranges::find(recent_, digest, &Recorded::digest) != recent_.end()) return false;
  if (recent_.size() == maxRemembered) recent_.pop_front();
  recent_.push_back({digest, now});
  return true;
}

Task<> EventRecorder::create(Request request) {
  const auto created = co_await api_.send(std::move(request));
  if (!created) log::warn("cannot record an Event", {{"error", created.error().message}});
}

}  // namespace sw::kube
