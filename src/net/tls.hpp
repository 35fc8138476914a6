#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.hpp"
#include "base/result.hpp"

namespace sw::net {

// The server's certificate and name are always verified.
struct ClientTls {
  std::string caPem;           // Empty for the system's authorities.
  std::string certificatePem;  // Empty to present none.
  std::string keyPem;
  std::string serverName;  // A DNS name or an IP address. Empty for the host that is dialled.

  auto operator<=>(const ClientTls&) const = default;
};

struct KeyPair {
  std::string certificatePem;
  std::string keyPem;
};

// A server certificate that also serves as its own CA bundle.
Result<KeyPair> selfSigned(std::vector<std::string> dnsNames, Duration validFor);

// False if it has expired by then, or is no certificate.
bool isValidAt(std::string_view pem, Time time);

}  // namespace sw::net
