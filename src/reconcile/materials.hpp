#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/cluster.hpp"
#include "kube/api.hpp"
#include "net/tls.hpp"
#include "reconcile/objects.hpp"

namespace sw::reconcile {

// The operator's own user in every engine. Its password is the internal one.
inline constexpr auto operatorUser = "shardwarden";

struct Login {
  std::string username;                // Empty for the engine's default.
  std::vector<std::string> passwords;  // The current one first. None when auth is disabled.

  std::string usernameOr(const std::string& fallback) const { return username.empty() ? fallback : username; }
  std::string password() const { return passwords.empty() ? "" : passwords.front(); }
};

// What a cluster takes from Secrets and ConfigMaps.
struct Materials {
  std::string internalPassword;  // Empty until its Secret exists.
  std::optional<Login> login;
  std::optional<net::ClientTls> tls;
  std::string filesDigest;
  std::map<std::string, StringMap> secrets;  // By name: those that the engine asks for.
  std::optional<std::string> missing;        // What the spec names and cannot be had.
};

// The user's own objects that the spec names.
std::vector<kube::Ref> referencesOf(const api::Cluster& cluster);

// `objects` holds those of the references and of the cluster's own Secrets that exist.
Materials materialsOf(const api::Cluster& cluster, const std::map<kube::Ref, Child>& objects);

}  // namespace sw::reconcile
