#include "sim/spec.hpp"

#include <array>

namespace sw::sim {

Json Spec::json() const {
  static constexpr std::array modes{"Shard", "Cluster", "Disabled"};
  json::object budget{{"mode", modes.at(std::to_underlying(mode))}};
  if (mode != Mode::Disabled) budget["maxUnavailable"] = maxUnavailable;
  const json::object volume{{"size", std::to_string(gibibytes) + "Gi"},
                            {"storageClassName", pinned ? "local" : "shared"}};
  json::object spec{{"size", size},
                    {"copies", copies},
                    {"version", version()},
                    {"storage", ephemeral ? json::object{{"ephemeral", true}} : volume},
                    {"podDisruptionBudget", std::move(budget)}};
  if (broken) spec["image"] = brokenImage;
  if (allowDowntime) spec["allowDowntime"] = true;
  return spec;
}

}  // namespace sw::sim
