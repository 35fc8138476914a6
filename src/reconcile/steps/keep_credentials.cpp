#include "base/crypto.hpp"
#include "base/url.hpp"
#include "reconcile/manifests.hpp"
#include "reconcile/names.hpp"
#include "reconcile/steps.hpp"

namespace sw::reconcile {
namespace {

json::object encoded(const StringMap& values) {
  json::object data;
  for (const auto& [key, value] : values) data[key] = toBase64(value);
  return data;
}

// Created, never applied: of two operators that each drew a password, one must lose.
void create(Plan& plan, const std::string& name, const StringMap& values) {
  const api::Cluster& cluster = plan.world.cluster;
  plan.request("creating Secret " + name, kube::Verb::Create, kube::secrets, name,
               manifest(cluster, kube::secrets, name, {{"data", encoded(values)}}, lifetimeOfData(cluster)));
}

StringMap connectionDetails(const World& world, const Login& login) {
  const Endpoint endpoint = world.engine->endpoint(world.cluster);
  const std::string username = login.usernameOr(endpoint.defaultUsername);
  const std::string host = serviceHost(world.cluster, world.cluster.name);
  const std::string password = login.password();
  return {{"username", username},
          {"password", password},
          {"host", host},
          {"port", std::to_string(endpoint.port.number)},
          {"uri", fmt::format("{}://{}:{}@{}:{}", endpoint.scheme, urlEncoded(username), urlEncoded(password), host,
                              endpoint.port.number)}};
}

void keepInternalSecret(Plan& plan) {
  const World& world = plan.world;
  const std::string name = internalSecret(world.cluster);
  if (!world.materials.internalPassword.empty()) return;
  plan.mountsMissing = true;
  if (world.pods.empty()) return create(plan, name, {{"password", world.freshPasswords.at(0)}});
  plan.stallOn("SecretMissing",
               fmt::format("Secret {} is gone, and the running members know only its password. Restore "
                           "it, or delete all of the cluster's pods to have a new one made, which "
                           "loses any data that is not on a volume",
                           name));
}

void keepAuthSecret(Plan& plan) {
  const World& world = plan.world;
  const std::string name = authSecret(world.cluster);
  if (world.cluster.spec.auth.disabled || !world.cluster.spec.auth.secretName.empty()) return;
  const Child* secret = world.child(kube::secrets, name);
  if (secret == nullptr)
    return create(plan, name, connectionDetails(world, {.passwords = {world.freshPasswords.at(1)}}));
  if (!world.materials.login) return;
  // The password is the user's to change, and the rest follows it.
  StringMap stale = connectionDetails(world, *world.materials.login);
  std::erase_if(stale, [&](const auto& entry) {
    return secret->data.contains(entry.first) && secret->data.at(entry.first) == entry.second;
  });
  if (stale.empty()) return;
  plan.request("updating Secret " + name, kube::Verb::Merge, kube::secrets, name,
               {{"metadata", {{"uid", secret->uid}}}, {"data", encoded(stale)}});
}

}  // namespace

void keepCredentials(Plan& plan) {
  const World& world = plan.world;
  if (world.materials.missing) {
    plan.stallOn("SecretMissing", *world.materials.missing + ". Supply it, or take it out of the spec");
  }
  keepInternalSecret(plan);
  keepAuthSecret(plan);
  for (const std::string& name : {internalSecret(world.cluster), authSecret(world.cluster)}) {
    const Child* secret = world.child(kube::secrets, name);
    if (const auto patch = secret == nullptr ? std::nullopt : lifetimePatch(world.cluster, *secret)) {
      plan.request("setting the owner of Secret " + name, kube::Verb::MergeByKey, kube::secrets, name, *patch);
    }
  }
}

}  // namespace sw::reconcile
