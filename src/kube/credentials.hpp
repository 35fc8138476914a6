#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/result.hpp"
#include "net/tls.hpp"

namespace sw::kube {

// Where the API server is, and who we are to it.
struct Credentials {
  std::string host;
  std::uint16_t port = 443;
  std::string pathPrefix;  // For a server behind a gateway.
  net::ClientTls tls;
  std::string token;
  std::string tokenFile;        // Wins over `token`. It rotates, so it is read for each request.
  std::optional<Time> expires;  // Of what an exec plugin gave.
  std::string ns = "default";   // The context's, or the pod's own.
};

// From the given file, else $KUBECONFIG, else ~/.kube/config, else the pod's service account.
// An empty context means the current one.
Result<Credentials> loadCredentials(const std::string& kubeconfigPath, const std::string& context);

}  // namespace sw::kube
