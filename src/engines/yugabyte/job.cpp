#include "engines/yugabyte/job.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "engines/yugabyte/pod.hpp"
#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/overlay.hpp"

namespace sw::yugabyte {
namespace {

// A failed Job stays this long before the next attempt.
constexpr Duration pause = 5s;

std::string jobName(const api::Cluster& cluster) { return cluster.name + "-admin"; }

Json podSpecOf(const api::Cluster& cluster, const std::string& commands, const std::string& masters,
               const Json& inputs) {
  auto chosen = api::read<api::Spec>(inputs);
  chosen.configFiles.clear();
  reconcile::Process process = processOf("admin.sh", chosen);
  process.variables = {{"COMMANDS", commands}, {"MASTERS", masters}};
  process.passwordVariable = "PASSWORD";
  Json spec = reconcile::restrictedPodSpec("admin", {});
  reconcile::overlay(spec,
                     reconcile::podRunning(process, cluster, {.name = jobName(cluster), .pool = "admin"}, chosen));
  spec.at("containers").at(0).as_object().erase("readinessProbe");
  spec.at("volumes").as_array().push_back({{"name", "data"}, {"emptyDir", json::object{}}});
  reconcile::overlay(
      spec, reconcile::pick(at(chosen.podTemplate, "spec"), {"imagePullSecrets", "nodeSelector", "priorityClassName",
                                                             "serviceAccountName", "tolerations"}));
  reconcile::overlay(spec, {{"restartPolicy", "Never"}, {"terminationGracePeriodSeconds", 1}});
  // The drain that it is to make way for may have cordoned every node.
  spec.as_object()
      .emplace("tolerations", json::array{})
      .first->value()
      .as_array()
      .push_back({{"key", "node.kubernetes.io/unschedulable"}, {"operator", "Exists"}});
  return spec;
}

}  // namespace

std::optional<Job> Job::of(const reconcile::World& world) {
  const reconcile::Child* object = world.child(kube::jobs, jobName(world.cluster));
  if (object == nullptr) return std::nullopt;
  const auto lines = split(object->intent, "\n");
  return Job{object, {lines.begin(), lines.end()}};
}

bool Job::mayYet(const std::string& command) const {
  return !object->succeeded && !object->failed && std::ranges::count(commands, command) > 0;
}

std::optional<std::string> Job::argumentOf(std::string_view verb) const {
  const auto found = std::ranges::find_if(commands, [&](const std::string& one) { return one.starts_with(verb); });
  if (found == commands.end()) return std::nullopt;
  return found->substr(found->rfind(' ') + 1);
}

void keepJob(reconcile::Plan& plan, const Commands& commands, const std::string& masters, const reconcile::Pod& model) {
  const api::Cluster& cluster = plan.world.cluster;
  const std::string name = jobName(cluster);
  if (const std::optional<Job> job = Job::of(plan.world)) {
    const reconcile::Child& object = *job->object;
    if (object.failed) {
      const std::string what = fmt::format("`{}` failed and is tried again; see `kubectl logs job/{}`",
                                           fmt::join(job->commands, "; "), name);
      plan.notices.push_back({true, "JobFailed", what});
      plan.waitFirstFor(what);
    }
    if (object.succeeded || (object.failed && plan.world.now - *object.failed >= pause))
      plan.remove(kube::jobs, object);
    return;
  }
  if (commands.empty()) return;

  const std::string lines = fmt::format("{}", fmt::join(commands, "\n"));
  // The NetworkPolicy admits these labels. Without ours, the pod is not taken for a member.
  const json::object pod{{"metadata", {{"labels", toObject(reconcile::selectorOf(cluster))}}},
                         {"spec", podSpecOf(cluster, lines, masters, parseJson(model.inputs).value_or(Json()))}};
  json::object body{{"metadata", {{"annotations", {{reconcile::annotation::intent, lines}}}}},
                    {"spec",
                     {{"backoffLimit", 0},
                      {"activeDeadlineSeconds", lines.starts_with("finalize") ? 1800 : 180},
                      {"template", pod}}}};
  plan.request(fmt::format("running `{}`", fmt::join(commands, "; ")), kube::Verb::Create, kube::jobs, name,
               reconcile::manifest(cluster, kube::jobs, name, std::move(body), reconcile::Lifetime::WithCluster));
}

}  // namespace sw::yugabyte
