#include "reconcile/materials.hpp"

#include "base/crypto.hpp"
#include "reconcile/names.hpp"

namespace sw::reconcile {
namespace {

kube::Ref sourceOf(const api::Cluster& cluster, const api::ConfigFile& file) {
  return file.secretName.empty() ? kube::Ref{kube::configMaps, cluster.ns, file.configMapName}
                                 : kube::Ref{kube::secrets, cluster.ns, file.secretName};
}

}  // namespace

std::vector<kube::Ref> referencesOf(const api::Cluster& cluster) {
  const api::Spec& spec = cluster.spec;
  std::vector<kube::Ref> references;
  if (!spec.auth.secretName.empty()) references.push_back({kube::secrets, cluster.ns, spec.auth.secretName});
  if (spec.tls) references.push_back({kube::secrets, cluster.ns, spec.tls->secretName});
  for (const api::ConfigFile& file : spec.configFiles) references.push_back(sourceOf(cluster, file));
  return references;
}

Materials materialsOf(const api::Cluster& cluster, const std::map<kube::Ref, Child>& objects) {
  Materials materials;
  const auto secret = [&](const std::string& name) { return kube::Ref{kube::secrets, cluster.ns, name}; };
  const auto lookUp = [&](const kube::Ref& ref, const std::string& key) -> std::optional<std::string> {
    const auto object = objects.find(ref);
    if (object == objects.end() || !object->second.data.contains(key)) return std::nullopt;
    return object->second.data.at(key);
  };
  const auto require = [&](const kube::Ref& ref, const std::string& key) {
    const auto value = lookUp(ref, key);
    if (!value) {
      materials.missing = fmt::format("{} {} {}", ref.resource.kind, ref.name,
                                      objects.contains(ref) ? "has no key " + key : "does not exist");
    }
    return value.value_or("");
  };

  materials.internalPassword = lookUp(secret(internalSecret(cluster)), "password").value_or("");

  const api::Auth& auth = cluster.spec.auth;
  const kube::Ref login = secret(auth.secretName.empty() ? authSecret(cluster) : auth.secretName);
  if (auth.disabled) {
    materials.login.emplace();
  } else if (const std::string password = lookUp(login, "password").value_or(""); !password.empty()) {
    materials.login = Login{lookUp(login, "username").value_or(""), {password}};
    const std::string previous = lookUp(login, "previousPassword").value_or("");
    if (!previous.empty() && previous != password) materials.login->passwords.push_back(previous);
  } else if (objects.contains(login) || !auth.secretName.empty()) {
    materials.missing =
        fmt::format("Secret {} {}", login.name, objects.contains(login) ? "has no password" : "does not exist");
  }

  if (cluster.spec.tls) {
    const kube::Ref source = secret(cluster.spec.tls->secretName);
    materials.tls = {require(source, "ca.crt"), require(source, "tls.crt"), require(source, "tls.key")};
  }

  for (const api::ConfigFile& file : cluster.spec.configFiles) {
    // Salted, since the digest is public and the file may be a secret.
    materials.filesDigest = sha256Hex(materials.internalPassword + materials.filesDigest +
                                      require(sourceOf(cluster, file), file.sourceKey()));
  }
  return materials;
}

}  // namespace sw::reconcile
