#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reconcile/plan.hpp"

// How an engine's server runs in a pod.
namespace sw::reconcile {

struct Process {
  std::string image;  // The official one.
  int user = 0;
  std::string_view script;                // It starts the server, and is among the operator's files.
  std::string home = "/etc/shardwarden";  // Has the folders `operator`, `files` and `tls`.
  std::string dataPath;
  StringMap variables;           // Beside MEMBER_NAME, MEMBER_HOST and POD_IP.
  std::string passwordVariable;  // Gets the internal password.
  std::optional<int> port;       // Its only one, where that follows from the inputs.
  std::string healthPath;        // Without one, the probe just connects.
  bool probedOnce = false;       // It is ready for good once it has passed.
  std::string_view beforeStop;   // A bash script, which does the lingering too.
  bool lingers = false;          // Told to stop, it runs on while its Service stops sending it clients.
};

// The engine's part of a pod's spec. The pool's first port is named after the pool.
Json podRunning(const Process& process, const api::Cluster& cluster, const api::Member& member,
                const api::Spec& chosen);

// In bytes.
std::optional<std::int64_t> memoryLimit(const api::Spec& chosen);

}  // namespace sw::reconcile
