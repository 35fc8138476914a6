#include "webhook/certificate.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"

namespace sw::webhook {
namespace {

// These are the chart's names.
constexpr auto service = "shardwarden-webhook";
constexpr auto configuration = "shardwarden";

constexpr Duration validity = std::chrono::days(3650);

}  // namespace

Task<Result<net::KeyPair>> obtainCertificate(kube::Api& api, std::string ns) {
  const kube::Ref ref{kube::secrets, ns, service};
  Result<Json> secret = co_await api.send({.ref = ref});
  if (failedWith(secret, Error::Kind::NotFound)) {
    const Result<net::KeyPair> made = net::selfSigned({fmt::format("{}.{}.svc", service, ns)}, validity);
    if (!made) co_return made;
    const Json body{{"apiVersion", "v1"},
                    {"kind", "Secret"},
                    {"metadata", {{"name", service}, {"namespace", ns}}},
                    {"type", "kubernetes.io/tls"},
                    {"data", {{"tls.crt", toBase64(made->certificatePem)}, {"tls.key", toBase64(made->keyPem)}}}};
    secret = co_await api.send({kube::Verb::Create, ref, body});
    if (failedWith(secret, Error::Kind::Conflict)) secret = co_await api.send({.ref = ref});
  }
  if (!secret) co_return std::unexpected(secret.error());
  co_return net::KeyPair{fromBase64(text(*secret, "data", "tls.crt")).value_or(""),
                         fromBase64(text(*secret, "data", "tls.key")).value_or("")};
}

Task<Result<>> publishCertificate(kube::Api& api, std::string certificatePem) {
  const kube::Ref ref{kube::webhookConfigurations, "", configuration};
  const Result<Json> present = co_await api.send({.ref = ref});
  if (!present) co_return std::unexpected(present.error());
  json::array changes;
  for (const Json& webhook : items(*present, "webhooks")) {
    const std::string trusted = fromBase64(text(webhook, "clientConfig", "caBundle")).value_or("");
    if (trusted.contains(certificatePem)) continue;
    // Should the Secret have been replaced, a replica that still runs holds the certificate before this one.
    const std::string latest = trusted.substr(0, trusted.find("-----BEGIN", 1));
    changes.push_back(
        {{"name", at(webhook, "name")}, {"clientConfig", {{"caBundle", toBase64(certificatePem + latest)}}}});
  }
  if (changes.empty()) co_return {};
  const Result<Json> patched =
      co_await api.send({kube::Verb::MergeByKey, ref, json::object{{"webhooks", std::move(changes)}}});
  if (!patched) co_return std::unexpected(patched.error());
  co_return {};
}

}  // namespace sw::webhook
