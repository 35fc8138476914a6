#pragma once

#include <cstdint>
#include <string>

#include "base/result.hpp"

namespace sw::cli {

struct OperatorOptions {
  std::string kubeconfig;
  std::string context;
  std::string ns;
  std::string identity;
  std::uint16_t port = 9443;
};

// Runs until SIGTERM or SIGINT.
Result<> runOperator(const OperatorOptions& options);

// As YAML documents.
std::string customResourceDefinitions();

}  // namespace sw::cli
