#include "engines/qdrant/findings.hpp"
#include "qdrant_scripts.hpp"
#include "reconcile/files.hpp"
#include "reconcile/names.hpp"

namespace sw::qdrant {

void ClusterFindings::tend(reconcile::Plan& plan) const {
  const api::Cluster& cluster = world_.cluster;
  plan.keepService(cluster.name, "", "", {{poolName, httpPort}, {"grpc", grpcPort}});
  StringMap files(std::begin(scripts), std::end(scripts));
  if (const std::string uri = bootstrapUri(plan); !uri.empty()) files["qdrant.peers"] = uri;
  reconcile::keepFiles(plan, std::move(files));
  const std::optional<reconcile::Login>& login = world_.materials.login;
  reconcile::keepSecretFiles(plan, login ? StringMap{{"api-key", login->password()}} : StringMap());
  if (!hasLeader()) return plan.stallIfQuorumIsLost("peers", world_.admittedTo(poolName));

  // One at a time, as Raft demands.
  for (const auto& [id, host] : latest_->hosts) {
    const std::string name = nameOf(id);
    // One that is no member may still be a pod of ours, which its address tells.
    const std::string pod = host.substr(0, host.find('.'));
    if (plan.mayForget(peers_.contains(name) ? name : pod) && world_.survey.shardsOn(name).empty()) {
      return plan.order("removing " + name + " from the peers", [this, id] { return removePeer(id, false); });
    }
  }
}

// The newest member is the last to be replaced.
std::string ClusterFindings::bootstrapUri(const reconcile::Plan& plan) const {
  std::string uri;
  for (const api::Member& member : plan.status.members) {
    const auto peer = peers_.find(member.name);
    if (peer == peers_.end() || !peer->second.view || !member.admitted || member.leaving) continue;
    const View& view = *peer->second.view;
    if (view.votes && view.working && view.leader)
      uri = fmt::format("http://{}:{}", reconcile::memberHost(world_.cluster, member.name), peerPort);
  }
  return uri;
}

}  // namespace sw::qdrant
