#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reconcile/plan.hpp"

// Every change goes through admin.sh in a Job. A cluster's Jobs all have one name, so only one runs at a time.
namespace sw::yugabyte {

using Commands = std::vector<std::string>;

struct Job {
  const reconcile::Child* object = nullptr;
  Commands commands;

  static std::optional<Job> of(const reconcile::World& world);

  bool mayYet(const std::string& command) const;
  // The last word of the command that begins with `verb`.
  std::optional<std::string> argumentOf(std::string_view verb) const;
};

// Clears away a Job that has ended, or else starts one for the commands, from the inputs of a member that runs.
void keepJob(reconcile::Plan& plan, const Commands& commands, const std::string& masters, const reconcile::Pod& model);

}  // namespace sw::yugabyte
