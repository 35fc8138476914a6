#include "webhook/certificate.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/log.hpp"

namespace sw::webhook {
namespace {

constexpr auto service = "shardwarden-webhook";  // As in the chart.
constexpr Duration validity = std::chrono::days(365);
constexpr Duration renewedBefore = std::chrono::days(120);
constexpr Duration checkInterval = 10s;

net::KeyPair keysIn(const Json& secret) {
  return {fromBase64(text(secret, "data", "tls.crt")).value_or(""),
          fromBase64(text(secret, "data", "tls.key")).value_or("")};
}

}  // namespace

Task<Result<net::KeyPair>> Certificate::obtain() {
  const kube::Ref ref{kube::secrets, ns_, service};
  Result<Json> secret = co_await api_.send({.ref = ref});
  const bool due = secret && !net::isValidAt(keysIn(*secret).certificatePem, clock_.now() + renewedBefore);
  if (due || failedWith(secret, Error::Kind::NotFound)) {
    const Result<net::KeyPair> made = net::selfSigned({fmt::format("{}.{}.svc", service, ns_)}, validity);
    if (!made) co_return made;
    json::object metadata{{"name", service}, {"namespace", ns_}};
    // Of two replicas that renew at once, one must lose.
    if (due) metadata["resourceVersion"] = at(*secret, "metadata", "resourceVersion");
    const Json body{{"apiVersion", "v1"},
                    {"kind", "Secret"},
                    {"metadata", std::move(metadata)},
                    {"type", "kubernetes.io/tls"},
                    {"data", {{"tls.crt", toBase64(made->certificatePem)}, {"tls.key", toBase64(made->keyPem)}}}};
    secret = co_await api_.send({due ? kube::Verb::Merge : kube::Verb::Create, ref, body});
    if (failedWith(secret, Error::Kind::Conflict)) secret = co_await api_.send({.ref = ref});
  }
  if (!secret) co_return std::unexpected(secret.error());
  co_return keysIn(*secret);
}

// Installing the chart again can take the certificate out of the webhook's configuration.
Task<> Certificate::keepUp(net::KeyPair served, std::function<Result<>(const net::KeyPair&)> serve) {
  std::string announced;
  for (Backoff retry{100ms, checkInterval};;) {
    Result<> done = co_await publish(served.certificatePem);
    trusted_ = trusted_ || done;
    const Result<net::KeyPair> latest = co_await obtain();
    if (done) done = withoutValue(latest);
    if (done && latest->certificatePem != served.certificatePem) {
      done = co_await publish(latest->certificatePem);
      // One round later, every API server has seen it.
      if (done && std::exchange(announced, latest->certificatePem) == latest->certificatePem) {
        done = serve(*latest);
        if (done) served = *latest;
      }
    }
    if (!done) log::warn("cannot keep up the webhook's certificate", {{"error", done.error().message}});
    co_await clock_.sleep(done ? checkInterval : retry.next());
  }
}

// Writes nothing if it is trusted already.
Task<Result<>> Certificate::publish(std::string certificatePem) {
  const kube::Ref ref{kube::webhookConfigurations, "", configuration_};
  const Result<Json> present = co_await api_.send({.ref = ref});
  if (!present) co_return std::unexpected(present.error());
  json::array changes;
  for (const Json& webhook : items(*present, "webhooks")) {
    const std::string trusted = fromBase64(text(webhook, "clientConfig", "caBundle")).value_or("");
    if (trusted.contains(certificatePem)) continue;
    // A replica may still be serving the one before.
    const std::string latest = trusted.substr(0, trusted.find("-----BEGIN", 1));
    changes.push_back(
        {{"name", at(webhook, "name")}, {"clientConfig", {{"caBundle", toBase64(certificatePem + latest)}}}});
  }
  if (changes.empty()) co_return {};
  const Result<Json> patched =
      co_await api_.send({kube::Verb::MergeByKey, ref, json::object{{"webhooks", std::move(changes)}}});
  if (!patched) co_return std::unexpected(patched.error());
  co_return {};
}

}  // namespace sw::webhook
