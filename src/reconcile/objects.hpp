#pragma once

#include <optional>
#include <string>

#include "api/cluster.hpp"

// What the operator keeps of the Kubernetes objects that it watches.
namespace sw::reconcile {

struct Meta {
  std::string ns;
  std::string name;
  std::string uid;
  std::string cluster;
  std::string kind;  // The cluster's kind, in lower case.
  std::string controllerUid;
  bool deleting = false;

  static Meta parse(const Json& object);
  bool belongsTo(const api::Cluster& owner) const;
  bool operator==(const Meta&) const = default;
};

// A member's place in its cluster, as its pod and its claim both carry it.
struct Seat {
  std::string pool;
  api::NodeIndex index{};
  std::optional<int> shard;
  api::NodeIndex nextIndex{};

  static Seat parse(const Json& object);
  bool operator==(const Seat&) const = default;
};

// Why a pod does not run, where waiting alone may not help.
struct Trouble {
  enum class Kind { Unschedulable, Failing };

  Kind kind = Kind::Failing;
  std::string message;
  Time since;

  bool operator==(const Trouble&) const = default;
};

struct Pod : Meta {
  Seat seat;
  std::string role;
  std::string inputs;
  std::string mounts;
  std::string node;
  std::string ip;
  bool ephemeral = false;
  bool ready = false;
  bool finished = false;  // None of its containers will run again.
  bool stopped = false;   // Its own kubelet says so, and that they all ended well.
  bool hasRun = false;    // One of its containers has started, at some time.
  std::optional<Trouble> trouble;
  bool started = false;              // Its server's container has passed its startup probe.
  bool blank = false;                // Its server will not start, having found its disk empty. See roster.sh.
  std::map<std::string, int> ports;  // By name, as this pod has them, whatever the spec says by now.
  Time created;

  static Pod parse(const Json& object);
  bool operator==(const Pod&) const = default;
};

struct Claim : Meta {
  Seat seat;
  std::string storageClass;
  std::int64_t bytes = 0;
  std::string volume;  // Empty until it is bound.
  std::string node;    // The one that its volume was made for.

  static Claim parse(const Json& object);
  bool operator==(const Claim&) const = default;
};

// A Service, ConfigMap, Secret, PodDisruptionBudget, NetworkPolicy or Job.
struct Child : Meta {
  std::string intent;
  StringMap data;
  bool succeeded = false;  // Of a Job.
  std::optional<Time> failed;

  static Child parse(const Json& object);
  static Child parseSecret(const Json& object);
  bool operator==(const Child&) const = default;
};

struct Node {
  std::string name;
  StringMap labels;
  bool ready = false;
  bool leaving = false;  // Cordoned, or tainted for removal by an autoscaler.

  static Node parse(const Json& object);
  bool operator==(const Node&) const = default;
};

}  // namespace sw::reconcile
