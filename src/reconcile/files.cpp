#include "reconcile/files.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "reconcile/progress.hpp"
#include "reconcile_scripts.hpp"

namespace sw::reconcile {
namespace {

// A cluster is founded once, by one member, and never while a disk may know of an earlier one.
std::string founderOf(const Plan& plan, const Pool& pool) {
  if (plan.status.founded || plan.world.findings->founded) return "";
  std::string founder;
  for (const api::Member& member : plan.status.members) {
    if (member.pool != pool.name || member.leaving || hasLostVolume(plan.world, member)) continue;
    if (member.admitted) return "";
    if (founder.empty()) founder = member.name;
  }
  return founder;
}

void addRoster(const Plan& plan, StringMap& files) {
  const World& world = plan.world;
  for (const auto& [name, content] : scripts) files.emplace(name, content);
  std::string& admitted = files["admitted"];
  for (const api::Member& member : plan.status.members) {
    if (member.admitted) admitted += member.name + "\n";
  }
  for (const Pool& pool : world.pools) {
    files.try_emplace(pool.name + ".peers", mountedFile(world, pool.name + ".peers").value_or(""));
    if (pool.founds) files[pool.name + ".founder"] = founderOf(plan, pool);
  }
}

}  // namespace

void keepFiles(Plan& plan, StringMap files) {
  if (std::ranges::any_of(plan.world.pools, &Pool::rostered)) addRoster(plan, files);
  plan.keep(kube::configMaps, filesConfigMap(plan.world.cluster), {{"data", toObject(files)}});
}

void keepSecretFiles(Plan& plan, const StringMap& files) {
  const std::string name = filesSecret(plan.world.cluster);
  json::object data;
  for (const auto& [file, content] : files) data[file] = toBase64(content);
  if (!files.empty()) return plan.keep(kube::secrets, name, {{"data", std::move(data)}});
  if (plan.world.child(kube::secrets, name) == nullptr) plan.mountsMissing = true;
}

std::optional<std::string> mountedFile(const World& world, const std::string& name) {
  const Child* files = world.child(kube::configMaps, filesConfigMap(world.cluster));
  return files != nullptr && files->data.contains(name) ? std::optional(files->data.at(name)) : std::nullopt;
}

}  // namespace sw::reconcile
