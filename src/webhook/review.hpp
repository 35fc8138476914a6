#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

// The AdmissionReview that the API server sends for an eviction, and our reply.
namespace sw::webhook {

struct Eviction {
  std::string reviewUid;
  std::string ns;
  std::string pod;
  bool dryRun = false;
};

// Nothing admits the eviction. A reason refuses it for now.
using Objection = std::optional<std::string>;

Result<Eviction> parseReview(std::string_view body);
std::string reviewReply(const Eviction& eviction, const Objection& objection);

}  // namespace sw::webhook
