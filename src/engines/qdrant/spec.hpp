#pragma once

#include "api/crd.hpp"

// The fields that are particular to QdrantCluster.
namespace sw::qdrant {

struct Spec {
  int size = 3;
  Json config;

  static Spec of(const Json& spec);
  static api::Definition definition();
};

}  // namespace sw::qdrant
