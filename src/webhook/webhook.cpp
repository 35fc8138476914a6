#include "webhook/webhook.hpp"

#include "base/log.hpp"

namespace sw::webhook {

using reconcile::ClusterKey;
using reconcile::Pod;

Webhook::Webhook(reconcile::Context context)
    : context_(context), listener_(context.store.listen([this](const ClusterKey& key) {
        const auto found = desks_.find(key);
        if (const auto desk = found == desks_.end() ? nullptr : found->second.lock()) desk->nudge();
      })) {}

// An eviction names a pod, and the name may pass to a new pod while the request waits. So a grant counts only if a
// direct read still shows the pod that it was for.
Task<Objection> Webhook::review(Eviction eviction) {
  const Duration deadline = context_.clock.monotonic() + patience_;
  std::string grantedUid;
  Objection objection;
  while (!objection) {
    const auto pod = co_await guardedPod(eviction, grantedUid);
    if (!pod) {
      objection = "the pod cannot be checked: " + pod.error().message;
    } else if (!*pod) {
      break;
    } else {
      grantedUid = (*pod)->uid;
      const std::shared_ptr<Desk> desk = deskFor(ClusterKey::of(**pod));
      objection = co_await desk->ask(
          {eviction.pod, grantedUid, eviction.dryRun, std::min(deadline, context_.clock.monotonic() + patience_)});
    }
  }
  log::info(objection ? "eviction refused" : "eviction admitted",
            {{"pod", eviction.ns + "/" + eviction.pod}, {"reason", objection.value_or("")}});
  co_return objection;
}

void Webhook::hurry() {
  patience_ = 200ms;
  for (const auto& [key, open] : desks_) {
    if (const auto desk = open.lock()) desk->hurry(context_.clock.monotonic() + patience_);
  }
}

// Nothing if the pod's going can harm no cluster of ours, or has been granted.
Task<Result<std::optional<Pod>>> Webhook::guardedPod(const Eviction& eviction, std::string grantedUid) {
  const Result<Json> object = co_await context_.api.send({.ref = {kube::pods, eviction.ns, eviction.pod}});
  if (failedWith(object, Error::Kind::NotFound)) co_return std::nullopt;
  if (!object) co_return std::unexpected(object.error());
  const Pod pod = Pod::parse(*object);
  const ClusterKey key = ClusterKey::of(pod);
  const reconcile::Engine* engine = context_.store.engine(key);
  if (pod.cluster.empty() || engine == nullptr || pod.deleting || pod.finished || pod.node.empty() ||
      pod.uid == grantedUid)
    co_return std::nullopt;

  const Result<Json> owner = co_await context_.api.send({.ref = {engine->resource, key.ns, key.name}});
  if (failedWith(owner, Error::Kind::NotFound)) co_return std::nullopt;
  if (!owner) co_return std::unexpected(owner.error());
  const auto cluster = reconcile::Meta::parse(*owner);
  if (cluster.deleting || (!pod.controllerUid.empty() && pod.controllerUid != cluster.uid)) co_return std::nullopt;
  context_.store.absorb(kube::pods, *object);
  context_.store.absorb(engine->resource, *owner);
  co_return pod;
}

std::shared_ptr<Desk> Webhook::deskFor(const ClusterKey& key) {
  std::erase_if(desks_, [](const auto& entry) { return entry.second.expired(); });
  if (const auto open = desks_.find(key); open != desks_.end()) return open->second.lock();
  auto desk = std::make_shared<Desk>(context_, key);
  desks_[key] = desk;
  return desk;
}

}  // namespace sw::webhook
