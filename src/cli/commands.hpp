#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace sw::cli {

struct OperatorOptions {
  std::string kubeconfig;
  std::string context;
  std::string ns;
  std::string identity;
  std::string watchedNamespace;
  std::string webhookConfiguration = "shardwarden";
  std::uint16_t port = 9443;
  std::uint16_t metricsPort = 8080;
};

// Runs until SIGTERM or SIGINT.
Result<int> runOperator(const OperatorOptions& options);

// As YAML documents.
std::string customResourceDefinitions();

// For the commands that a person runs. Each reads those that it has flags for.
struct Options {
  std::string kubeconfig;
  std::string context;
  std::string ns;
  bool allNamespaces = false;
  std::string output = "text";
  std::string name;
  std::string member;
  bool acceptDataLoss = false;
  bool watch = false;
  std::string by = "node";
  std::vector<std::string> nodes;
  std::string selector;

  bool json() const { return output == "json"; }
};

// Each prints its result, and returns the exit code.
Result<int> status(const Options& options);
Result<int> canDrain(const Options& options);
Result<int> restart(const Options& options);
Result<int> replace(const Options& options);

enum class Names { Clusters, Members, Nodes };

// For completion. None if they cannot be had.
std::vector<std::string> namesOf(Names what, const Options& options);

}  // namespace sw::cli
