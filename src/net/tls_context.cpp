#include "net/tls_context.hpp"

#include <openssl/ssl.h>

#include <map>

#include "net/openssl.hpp"

namespace sw::net {
namespace {

using namespace openssl;

TlsContext newContext(const SSL_METHOD* method) {
  TlsContext context(SSL_CTX_new(method), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  // HTTP and RESP frame their messages, so they notice a truncated one themselves.
  SSL_CTX_set_options(context.get(), SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
  return context;
}

Result<> present(SSL_CTX* context, std::string_view certificatePem, std::string_view keyPem) {
  const Bio chain = reading(certificatePem);
  const Certificate leaf = nextCertificate(chain);
  if (!leaf || !SSL_CTX_use_certificate(context, leaf.get())) return failure("invalid certificate");
  while (const Certificate issuer = nextCertificate(chain)) SSL_CTX_add1_chain_cert(context, issuer.get());

  const auto neverPrompt = [](char*, int, int, void*) { return -1; };
  const Key key(PEM_read_bio_PrivateKey(reading(keyPem).get(), nullptr, neverPrompt, nullptr));
  if (!key || !SSL_CTX_use_PrivateKey(context, key.get()) || !SSL_CTX_check_private_key(context)) {
    return failure("invalid private key");
  }
  return {};
}

Result<> trust(SSL_CTX* context, std::string_view caPem) {
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  if (caPem.empty()) {
    SSL_CTX_set_default_verify_paths(context);
    return {};
  }
  X509_STORE* store = SSL_CTX_get_cert_store(context);
  X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);  // A bundle may hold an intermediate without its root.
  const Bio bundle = reading(caPem);
  int trusted = 0;
  while (const Certificate authority = nextCertificate(bundle)) trusted += X509_STORE_add_cert(store, authority.get());
  if (trusted == 0) return failure("invalid CA certificate");
  return {};
}

}  // namespace

Result<TlsContext> clientContext(ClientTls tls) {
  static std::map<ClientTls, TlsContext::weak_type> shared;
  std::erase_if(shared, [](const auto& entry) { return entry.second.expired(); });
  tls.serverName.clear();
  if (const auto found = shared.find(tls); found != shared.end()) return found->second.lock();

  TlsContext context = newContext(TLS_client_method());
  Result<> ready = trust(context.get(), tls.caPem);
  if (ready && !tls.certificatePem.empty()) ready = present(context.get(), tls.certificatePem, tls.keyPem);
  if (!ready) return std::unexpected(ready.error());
  shared.emplace(std::move(tls), context);
  return context;
}

Result<TlsContext> serverContext(const KeyPair& keys) {
  TlsContext context = newContext(TLS_server_method());
  if (auto ready = present(context.get(), keys.certificatePem, keys.keyPem); !ready)
    return std::unexpected(ready.error());
  return context;
}

}  // namespace sw::net
