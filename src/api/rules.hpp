#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/shape.hpp"

// The CEL rules that several kinds have.
namespace sw::api {

// Rules for a map of settings, one for each of the space-separated keys.
std::vector<Rule> controlledKeys(std::string_view keys);

// For a nested `config`. Each controlled key is a dotted path, a colon, and the type of its value in the schema.
Terms nestedConfig(std::string_view controlled);

// CEL for one number of a version: 0 for the major, 1 for the minor.
std::string versionPart(std::string_view version, int part);

// A rule over the whole resource, for when `spec.version` changes after a member has run. In `holds`, {major} and
// {minor} are the spec's, and {ranMajor} and {ranMinor} those of `status.version`.
Rule versionChange(std::string_view holds, std::string message);

// A rule for a spec: `minAvailable` fits a shard of `copies` and a data pool of `members`, both CEL expressions.
Rule minAvailableFits(const std::string& copies, const std::string& members);

// Rules for the spec of a kind that cannot do these things, each with the reason.
Rule authIsFixed(std::string_view why);
Rule neverDisposable(std::string_view why);

}  // namespace sw::api
