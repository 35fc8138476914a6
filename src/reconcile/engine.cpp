#include "reconcile/engine.hpp"

namespace sw::reconcile {

json::object pick(const Json& from, std::initializer_list<std::string_view> keys) {
  json::object picked;
  for (const std::string_view key : keys) {
    const Json& value = at(from, key);
    if (!value.is_null() && value != json::object{} && value != json::array{} && value != "") picked[key] = value;
  }
  return picked;
}

json::object commonInputs(const api::Cluster& cluster, const Materials& materials) {
  json::object inputs =
      pick(cluster.rawSpec, {"version", "image", "resources", "podTemplate", "placement", "tls", "configFiles"});
  if (!cluster.restartedAt.empty()) inputs["restartedAt"] = cluster.restartedAt;
  if (!materials.filesDigest.empty()) inputs["filesDigest"] = materials.filesDigest;
  return inputs;
}

Pool sidePool(const api::Cluster& cluster, std::string name, std::string_view field, const api::SidePool& side,
              json::object inputs) {
  for (const json::object& part : {pick(commonInputs(cluster, {}), {"placement", "restartedAt"}),
                                   pick(at(cluster.rawSpec, field), {"resources", "podTemplate"})}) {
    inputs.insert(part.begin(), part.end());
  }
  const std::string& ownClass = side.storage.storageClassName;
  return {.name = std::move(name),
          .copies = side.replicas,
          .quorum = true,
          .storage = {side.storage.size, ownClass.empty() ? cluster.spec.storage.storageClassName : ownClass},
          .inputs = std::move(inputs)};
}

}  // namespace sw::reconcile
