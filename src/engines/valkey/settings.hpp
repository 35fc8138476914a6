#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"
#include "engines/valkey/spec.hpp"
#include "net/resp.hpp"

// How the spec's `config` reaches a server. A setting that Valkey reads only at its start is part of the pod. The
// others are set live, and are written to the file that servers start from once one of them has taken them.
namespace sw::valkey {

StringMap startSettings(const Config& config);

// As lines of a configuration file, in which each value stays one value.
std::string asConfigLines(const StringMap& settings);

// Valkey reads values back normalised, so a server carries a stamp of what it was given, in a setting of no other use.
inline constexpr auto stampSetting = "proc-title-template";

class LiveSettings {
 public:
  explicit LiveSettings(const Config& config);

  bool areApplied(std::string_view stamp) const;
  // The server was given a setting that has since been removed. Only a restart brings back the default.
  bool leaveResidue(std::string_view stamp) const;
  // How many copies a shard needs in order to take writes.
  int fewestCopies() const;
  std::string value(const std::string& name, const std::string& otherwise) const;

  // Sets all of them and the stamp, or nothing.
  net::Command command(std::string_view stamp) const;
  std::string file() const;

 private:
  StringMap stamped(std::string_view earlierStamp) const;

  StringMap settings_;
  std::string digest_;
};

}  // namespace sw::valkey
