#include "reconcile/plan.hpp"

#include "base/crypto.hpp"
#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/progress.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {

Plan makePlan(const World& world, const Attempts& attempts) {
  Plan plan(world, attempts);
  // Nothing can be judged while a member is missing from the record, and so from the survey.
  if (adoptMembers(plan)) return plan;
  settleLedger(plan);
  labelPods(plan);
  const Plan onlyReporting = plan;

  admitMembers(plan);
  keepCredentials(plan);
  keepServices(plan);
  keepBudgets(plan);
  keepNetworkPolicy(plan);
  resizeGroups(plan);
  retireMembers(plan);
  rollMembers(plan);
  chooseMoves(plan);
  moveCopies(plan);
  handOverLeaders(plan);
  world.findings->tend(plan);
  keepVolumes(plan);
  keepPods(plan);

  if (world.cluster.spec.paused) {
    if (plan.actions.size() > onlyReporting.actions.size() || plan.status != onlyReporting.status ||
        !plan.waits.empty()) {
      plan.waits = {"paused: nothing is changed until spec.paused is removed"};
    }
    plan.status = onlyReporting.status;
    plan.actions = onlyReporting.actions;
    plan.notices.clear();
  }
  report(plan);
  return plan;
}

void Plan::act(Action action) {
  if (const auto found = attempts_.find(action.name); found != attempts_.end()) {
    const Attempt& last = found->second;
    if (last.stall) stalls.push_back(*last.stall);
    if (last.failure) waitFor(fmt::format("{} failed: {}", action.name, *last.failure));
    if (world.now < last.notBefore) return deferred.push_back(std::move(action.name));
  }
  actions.push_back(std::move(action));
}

void Plan::order(const std::string& name, EngineCall call, Duration cooldown) {
  act({.name = name, .work = std::move(call), .cooldown = cooldown});
  waitFor(name);
}

std::string Plan::howToGiveUp(const std::string& member) const {
  return fmt::format(
      "`kubectl shardwarden replace {0} --member {1} --accept-data-loss -n {2}`, or the annotation {3}={1}",
      world.cluster.name, member, world.cluster.ns, api::annotation::acceptDataLoss);
}

void Plan::stallOnLostData(const std::string& what, const std::string& member) {
  stallOn("DataUnavailable",
          fmt::format("{}. Nothing is deleted. Bring {} back with its data, or give that data up with {}", what, member,
                      howToGiveUp(member)));
}

void Plan::stallIfQuorumIsLost(const std::string& title, const std::vector<std::string>& voters) {
  std::vector<std::string> lost;
  for (const std::string& name : voters) {
    const api::Member* member = world.cluster.status.member(name);
    if (member != nullptr && hasLostVolume(world, *member)) lost.push_back(name);
  }
  if (lost.empty() || 2 * lost.size() < voters.size()) return;
  stallOn("QuorumLost",
          fmt::format(
              "{} of {} {} have lost their data, among them {}. Empty ones would outvote what is left, so none gets "
              "a vote. Restore their volumes, or delete this resource and its claims to start again empty",
              lost.size(), voters.size(), title, lost.front()));
}

void Plan::request(std::string name, kube::Verb verb, const kube::Resource& resource, const std::string& object,
                   Json body) {
  act({.name = std::move(name),
       .work = kube::Request{verb, {resource, world.cluster.ns, object}, std::move(body)},
       .stallReason = fmt::format("{}Rejected", resource.kind),
       .claimsName =
           verb == kube::Verb::Create || (verb == kube::Verb::Apply && world.child(resource, object) == nullptr)});
}

void Plan::remove(const kube::Resource& resource, const Meta& object) {
  if (object.deleting) return;
  const Json options{{"preconditions", {{"uid", object.uid}}}, {"propagationPolicy", "Background"}};
  act({.name = fmt::format("deleting {} {}", resource.kind, object.name),
       .work = kube::Request{kube::Verb::Delete, {resource, object.ns, object.name}, options},
       .cooldown = 500ms});
}

void Plan::keep(const kube::Resource& resource, const std::string& name, json::object body) {
  const Child* present = world.child(resource, name);
  if (present == nullptr && (resource == kube::secrets || resource == kube::configMaps)) mountsMissing = true;
  // Others may add to the object, so it is written only when our own intent has changed.
  const std::string salt = resource == kube::secrets ? world.materials.internalPassword : "";
  const std::string intent = sha256Hex(salt + serialize(body)).substr(0, 16);
  if (present != nullptr && present->intent == intent && present->controllerUid == world.cluster.uid) return;
  Json object = manifest(world.cluster, resource, name, std::move(body), Lifetime::WithCluster);
  json::object& metadata = object.at("metadata").as_object();
  metadata["annotations"] = {{annotation::intent, intent}};
  if (present != nullptr) metadata["uid"] = present->uid;
  request(fmt::format("applying {} {}", resource.kind, name), kube::Verb::Apply, resource, name, std::move(object));
}

void Plan::keepService(const std::string& name, const std::string& pool, const std::string& role,
                       const std::vector<Port>& ports) {
  StringMap selector = selectorOf(world.cluster, pool);
  if (!role.empty()) selector[label::role] = role;
  keep(kube::services, name, {{"spec", serviceSpec(selector, ports)}});
}

bool Plan::mayForget(const std::string& voter) const {
  return forgettable.contains(voter) || (world.cluster.status.member(voter) == nullptr && world.pod(voter) == nullptr);
}

safety::Verdict Plan::disrupt(const safety::Disruption& disruption) {
  safety::Verdict verdict = judge(world.survey, status.ledger, world.budget, disruption);
  verdicts.emplace_back(disruption.cause, keyword(verdict));
  const Pod* pod = world.pod(disruption.member);
  const std::string podUid = pod == nullptr ? "" : pod->uid;
  if (const auto* allow = std::get_if<safety::Allow>(&verdict)) {
    status.ledger.grant(disruption, podUid, world.now);
    if (allow->downtime) {
      notices.push_back(
          {true, "Downtime", fmt::format("{} goes down although {}", disruption.member, *allow->downtime)});
    }
  } else if (const auto* handOver = std::get_if<safety::HandOver>(&verdict)) {
    status.ledger.reserve(disruption, podUid, handOver->targets(), world.now);
  }
  return verdict;
}

void Plan::addMember(const Pool& pool, std::optional<int> shard, const std::string& replaces) {
  api::NodeIndex& next = status.nextNodeIndexes[pool.name];
  const api::NodeIndex index = std::exchange(next, api::NodeIndex{std::to_underlying(next) + 1});
  const std::string name = memberName(world.cluster, pool.name, index);
  if (!replaces.empty()) notices.push_back({false, "Replacing", fmt::format("{} is to replace {}", name, replaces)});
  status.members.push_back({.name = name,
                            .pool = pool.name,
                            .index = index,
                            .shard = shard,
                            .ephemeral = pool.storage.ephemeral,
                            .replaces = replaces,
                            .filling = pool.fills});
}

}  // namespace sw::reconcile
