#pragma once

#include <string>

#include "base/clock.hpp"
#include "kube/api.hpp"
#include "net/tls.hpp"

// The webhook's one certificate, which all operator replicas share through a Secret.
namespace sw::webhook {

// Reads the certificate, or makes it if no replica has yet.
Task<Result<net::KeyPair>> obtainCertificate(kube::Api& api, std::string ns);

// Has the API server trust it. Writes nothing if it already does.
Task<Result<>> publishCertificate(kube::Api& api, std::string certificatePem);

}  // namespace sw::webhook
