#pragma once

#include <functional>
#include <string>

#include "base/clock.hpp"
#include "kube/api.hpp"
#include "net/tls.hpp"

namespace sw::webhook {

// The webhook's one certificate, which all operator replicas share through a Secret.
class Certificate {
 public:
  Certificate(kube::Api& api, Clock& clock, std::string ns, std::string configuration)
      : api_(api), clock_(clock), ns_(std::move(ns)), configuration_(std::move(configuration)) {}

  // Reads the certificate, and makes a new one if there is none or it is due.
  Task<Result<net::KeyPair>> obtain();

  // Keeps the API server trusting it, and hands each new one to `serve` once that trusts both. Never ends.
  Task<> keepUp(net::KeyPair served, std::function<Result<>(const net::KeyPair&)> serve);

  bool isTrusted() const { return trusted_; }

 private:
  Task<Result<>> publish(std::string certificatePem);

  kube::Api& api_;
  Clock& clock_;
  std::string ns_;
  std::string configuration_;
  bool trusted_ = false;
};

}  // namespace sw::webhook
