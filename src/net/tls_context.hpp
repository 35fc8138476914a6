#pragma once

#include <memory>

#include "net/tls.hpp"

struct ssl_ctx_st;

namespace sw::net {

using TlsContext = std::shared_ptr<ssl_ctx_st>;

// Connections with the same certificates share one context, for as long as any of them is open.
Result<TlsContext> clientContext(ClientTls tls);
Result<TlsContext> serverContext(const KeyPair& keys);

}  // namespace sw::net
