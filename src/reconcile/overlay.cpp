#include "reconcile/overlay.hpp"

#include <algorithm>
#include <map>

namespace sw::reconcile {
namespace {

void overlayList(json::array& base, const json::array& over, std::string_view identity) {
  for (const Json& item : over) {
    const auto same = std::ranges::find_if(
        base, [&](const Json& other) { return !identity.empty() && at(other, identity) == at(item, identity); });
    if (same == base.end()) {
      base.push_back(item);
    } else {
      overlay(*same, item);
    }
  }
}

}  // namespace

void overlay(Json& base, const Json& over) {
  static const std::map<std::string_view, std::string_view> identities{
      {"containers", "name"},
      {"initContainers", "name"},
      {"volumes", "name"},
      {"env", "name"},
      {"volumeMounts", "mountPath"},
      {"ports", "containerPort"},
      {"topologySpreadConstraints", "topologyKey"},
      {"requiredDuringSchedulingIgnoredDuringExecution", ""},
      {"preferredDuringSchedulingIgnoredDuringExecution", ""}};
  if (!base.is_object() || !over.is_object()) {
    base = over;
    return;
  }
  for (const auto& [key, value] : over.get_object()) {
    Json& target = base.get_object()[key];
    const auto identity = identities.find(key);
    if (identity != identities.end() && target.is_array() && value.is_array()) {
      overlayList(target.get_array(), value.get_array(), identity->second);
    } else {
      overlay(target, value);
    }
  }
}

}  // namespace sw::reconcile
