#include <fmt/core.h>

#include <algorithm>

#include "engines/solr/findings.hpp"
#include "engines/solr/pod.hpp"
#include "engines/solr/security.hpp"

namespace sw::solr {

using reconcile::Plan;
using zookeeper::Op;

void CloudFindings::tend(Plan& plan) const {
  // By name, so that it reaches each pod on the port that it has.
  plan.keepService(world_.cluster.name, poolName, "replica", {{poolName, servicePort}});
  StringMap files;
  if (ensemble_) ensemble_->tend(plan, files);
  if (state_) {
    keepSecurity(plan, files);
    keepFences(plan);
    forget(plan);
  }
  keepMountedFiles(plan, spec_, std::move(files));
}

void CloudFindings::keepSecurity(Plan& plan, StringMap& files) const {
  const reconcile::Materials& materials = world_.materials;
  if (!materials.login || materials.internalPassword.empty()) return;
  if (const auto objection = objectionTo(*materials.login)) {
    return plan.stallOn("InvalidConfig", *objection + ". Change it in the Secret");
  }
  const zookeeper::ZkReply& stored = state_->security;
  const Json present = parseJson(stored.data).value_or(Json());
  Json wanted = securityFor(present, *materials.login, materials.internalPassword);
  if (wanted == present) {
    files["solr.peers"] = "security.json is in place";
    return;
  }
  // Nodes load a section again only when this number changes.
  for (auto& [name, section] : wanted.as_object()) {
    if (section.is_object()) section.get_object()[""] = {{"v", number(section, "", "v") + 1}};
  }
  plan.order("setting the passwords", [this, &stored, text = serialize(wanted)] {
    return stored.ok() ? session_.write({{Op::Set, securityPath, text, stored.version}})
                       : session_.create(securityPath, text);
  });
}

void CloudFindings::keepFences(Plan& plan) const {
  for (const std::string& name : state_->liveNodes) {
    const api::Member* member = plan.status.member(memberAt(name));
    if (member == nullptr || !member->evacuating || state_->fencedNodes.contains(name)) continue;
    plan.order("fencing " + member->name,
               [this, name] { return session_.create(fmt::format("{}/{}", fencePath, name), ""); });
  }
  for (const std::string& name : state_->fencedNodes) {
    const api::Member* member = plan.status.member(memberAt(name));
    // A stranger's entry is its own, made from its roles.
    if (member == nullptr ||
        (member->evacuating && (!plan.forgettable.contains(member->name) || state_->liveNodes.contains(name))))
      continue;
    plan.order("unfencing " + member->name,
               [this, name] { return session_.write({{Op::Delete, fmt::format("{}/{}", fencePath, name)}}); });
  }
}

// What has been split is not moved, so it is all that can be left on a member that has gone.
void CloudFindings::forget(Plan& plan) const {
  for (const Slice& slice : state_->slices) {
    for (const Replica& replica : slice.replicas) {
      if (slice.state != "inactive" || !plan.forgettable.contains(memberAt(replica.node))) continue;
      plan.order("removing " + replica.core, [this, &slice, &replica] { return removeReplica(slice, replica); });
    }
  }
}

}  // namespace sw::solr
