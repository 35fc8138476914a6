#pragma once

#include <string>

#include "api/cluster.hpp"
#include "kube/api.hpp"

namespace sw::sim {

inline constexpr kube::Resource modelClusters{api::apiVersion, "ModelCluster", "modelclusters"};
inline constexpr auto ns = "sim";
inline constexpr auto clusterName = "db";
inline constexpr auto dataPool = "data";
inline constexpr auto keeperPool = "keeper";
inline constexpr auto brokenImage = "no-such-image";
inline constexpr int keepers = 3;

enum class Shape {
  Primaries,  // A member holds one shard, and the shards' leaders are the quorum.
  Tablets,    // A member holds many shards, and a pool of keepers is the quorum.
};

// What the user asks for. The referee reads it here, not through the operator's parser.
struct Spec {
  enum class Mode { Shard, Cluster, Disabled };

  Shape shape = Shape::Primaries;
  int size = 1;    // Shards for Primaries, data members for Tablets.
  int copies = 2;  // Of each shard.
  int release = 0;
  bool broken = false;  // Its pods cannot start.
  bool ephemeral = false;
  bool pinned = false;  // A volume stays on the node that it was made for.
  int gibibytes = 1;
  Mode mode = Mode::Shard;
  int maxUnavailable = 1;
  bool allowDowntime = false;

  int dataMembers() const { return shape == Shape::Primaries ? size * copies : size; }
  std::string version() const { return "1.0." + std::to_string(release); }
  Json json() const;
};

}  // namespace sw::sim
