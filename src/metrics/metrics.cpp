#include "metrics/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>

namespace sw::metrics {
namespace {

using prometheus::Histogram;
using prometheus::Labels;
using prometheus::Registry;

auto& gauge(Registry& registry, const std::string& name, const std::string& help) {
  return prometheus::BuildGauge().Name("shardwarden_" + name).Help(help).Register(registry);
}

auto& counter(Registry& registry, const std::string& name, const std::string& help) {
  return prometheus::BuildCounter().Name("shardwarden_" + name).Help(help).Register(registry);
}

auto& histogram(Registry& registry, const std::string& name, const std::string& help) {
  return prometheus::BuildHistogram().Name("shardwarden_" + name).Help(help).Register(registry);
}

double seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

const Histogram::BucketBoundaries& quick() {
  static const Histogram::BucketBoundaries bounds{0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25};
  return bounds;
}

Labels with(Labels labels, const std::string& name, std::string_view value) {
  labels.emplace(name, value);
  return labels;
}

void describeClusters(Registry& now, const reconcile::Context& context) {
  auto& conditions = gauge(now, "cluster_condition", "1 if the condition is True.");
  auto& members = gauge(now, "cluster_members", "Members in each state.");
  auto& copies = gauge(now, "cluster_fewest_copies_in_sync", "Copies in sync of the shard that has the fewest.");
  auto& oldest = gauge(now, "cluster_oldest_disruption_seconds", "Age of the ledger's oldest entry, or 0.");
  for (const reconcile::ClusterKey& key : context.store.clusters()) {
    const api::Status& status = context.store.cluster(key)->status;
    const Labels labels{{"kind", key.kind}, {"namespace", key.ns}, {"name", key.name}};
    for (const api::Condition& condition : status.conditions)
      conditions.Add(with(labels, "type", condition.type)).Set(condition.status == "True" ? 1 : 0);
    members.Add(with(labels, "state", "InSync"));
    for (const api::Member& member : status.members)
      members.Add(with(labels, "state", text(api::write(member.state)))).Increment();
    const auto inSync = [](const api::Shard& shard) { return static_cast<double>(shard.inSync.size()); };
    if (!status.shards.empty()) copies.Add(labels).Set(inSync(*std::ranges::min_element(status.shards, {}, inSync)));
    Duration age{};
    for (const safety::Entry& entry : status.ledger.entries) age = std::max(age, context.clock.now() - entry.since);
    oldest.Add(labels).Set(seconds(age));
  }
}

}  // namespace

struct Metrics::Series {
  Registry registry;
  prometheus::Family<prometheus::Counter>& calls =
      counter(registry, "api_calls_total", "Calls to the Kubernetes API server.");
  prometheus::Family<Histogram>& evictions =
      histogram(registry, "webhook_duration_seconds", "Time to answer an eviction, waiting included.");
  prometheus::Family<Histogram>& handOvers =
      histogram(registry, "handover_duration_seconds", "From asking for a leader's pod until it may go.");
  prometheus::Family<Histogram>& rolls =
      histogram(registry, "roll_duration_seconds", "From a roll's first restart until the cluster is Ready.");
};

Metrics::Metrics(Clock& clock) : clock_(clock), series_(std::make_unique<Series>()) {}
Metrics::~Metrics() = default;

void Metrics::countCall(std::string_view verb, std::string_view kind, std::string_view outcome) {
  series_->calls.Add(with(with(with({}, "verb", verb), "kind", kind), "outcome", outcome)).Increment();
}

void Metrics::timeEviction(bool admitted, Duration took) {
  series_->evictions.Add({{"outcome", admitted ? "admitted" : "refused"}}, quick()).Observe(seconds(took));
}

void Metrics::follow(const reconcile::ClusterKey& key, const api::Cluster* cluster) {
  if (cluster == nullptr || !leading) return void(underWay_.erase(key));
  const safety::Ledger& ledger = cluster->status.ledger;
  const Duration now = clock_.monotonic();
  UnderWay& underWay = underWay_[key];
  for (const safety::Entry& entry : ledger.entries) {
    if (!entry.granted) underWay.handOvers.try_emplace(entry.member, now);
    if (entry.cause == safety::Cause::Roll && !underWay.roll) underWay.roll = now;
  }
  std::erase_if(underWay.handOvers, [&](const auto& begun) {
    const safety::Entry* entry = ledger.find(begun.first);
    if (entry != nullptr && entry->granted)
      series_->handOvers.Add({{"kind", key.kind}}, quick()).Observe(seconds(now - begun.second));
    return entry == nullptr || entry->granted;
  });
  const api::Condition* ready = cluster->status.condition("Ready");
  if (underWay.roll && ledger.entries.empty() && ready != nullptr && ready->status == "True") {
    const Histogram::BucketBoundaries slow{5, 10, 30, 60, 120, 300, 600, 1800, 3600, 14400};
    series_->rolls.Add({{"kind", key.kind}}, slow).Observe(seconds(now - *underWay.roll));
    underWay.roll.reset();
  }
}

std::string Metrics::render(const reconcile::Context& context) const {
  Registry now;
  gauge(now, "leader", "1 on the replica that reconciles.").Add({}).Set(leading ? 1 : 0);
  auto& verdicts = counter(now, "verdicts_total", "The gate's verdicts. What waits is judged again and again.");
  for (const auto& [verdict, count] : context.verdicts) {
    const std::string cause = text(api::write(verdict.first));
    verdicts.Add(with(with({}, "cause", cause), "verdict", verdict.second)).Increment(static_cast<double>(count));
  }
  if (leading) describeClusters(now, context);
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(now.Collect()) + serializer.Serialize(series_->registry.Collect());
}

}  // namespace sw::metrics
