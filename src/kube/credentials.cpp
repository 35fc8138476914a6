#include "kube/credentials.hpp"

#include <boost/url/parse.hpp>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "base/crypto.hpp"
#include "base/file.hpp"
#include "base/yaml.hpp"
#include "kube/exec_plugin.hpp"

namespace sw::kube {
namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// A cluster, user or context, with the folder that its paths are relative to.
struct Entry {
  Json settings;
  fs::path folder;

  std::string path(std::string_view key) const {
    const std::string given = text(settings, key);
    return given.empty() ? "" : (folder / given).string();
  }

  Result<> readPem(const std::string& key, std::string& pem) const {
    const std::string data = text(settings, key + "-data");
    if (data.empty() && path(key).empty()) return {};
    auto content = data.empty() ? readFile(path(key)) : fromBase64(data);
    if (!content) return fail("the kubeconfig's " + key + ": " + content.error().message);
    pem = *std::move(content);
    return {};
  }
};

// As in kubectl, the first file to set something wins.
struct Kubeconfig {
  Result<> add(const std::string& path) {
    const auto content = readFile(path);
    if (!content) return std::unexpected(content.error());
    const auto file = parseYaml(*content);
    if (!file) return fail(path + ": " + file.error().message);
    if (currentContext.empty()) currentContext = text(*file, "current-context");
    for (const std::string kind : {"cluster", "user", "context"}) {
      for (const Json& named : items(*file, kind + 's')) {
        entries.try_emplace({kind, text(named, "name")}, at(named, kind), fs::path(path).parent_path());
      }
    }
    return {};
  }

  Result<Entry> find(const std::string& kind, const std::string& name) const {
    const auto found = entries.find({kind, name});
    if (found == entries.end()) return fail("the kubeconfig has no " + kind + " named \"" + name + '"');
    return found->second;
  }

  std::string currentContext;
  std::map<std::pair<std::string, std::string>, Entry> entries;
};

Result<Credentials> forServer(const std::string& address) {
  const auto url = boost::urls::parse_uri(address);
  if (!url || url->scheme() != "https" || url->host_address().empty() || (url->has_port() && url->port_number() == 0)) {
    return fail("the API server's address must have the form https://host:port");
  }
  Credentials credentials{.host = url->host_address(), .pathPrefix = std::string(url->encoded_path())};
  if (url->has_port()) credentials.port = url->port_number();
  if (credentials.pathPrefix.ends_with('/')) credentials.pathPrefix.pop_back();
  return credentials;
}

// Ignoring any of these would connect in another way, or as someone else, than kubectl does.
Result<> checkSupported(const Json& cluster, const Json& user) {
  for (const std::string key : {"auth-provider", "username", "as"}) {
    if (!at(user, key).is_null()) {
      return fail("the kubeconfig's user has \"" + key +
                  "\", which is not supported: use a token, a client certificate or an exec plugin");
    }
  }
  if (flag(cluster, "insecure-skip-tls-verify")) {
    return fail(
        "the kubeconfig's cluster has \"insecure-skip-tls-verify\", which is not supported: give its "
        "certificate-authority");
  }
  if (!text(cluster, "proxy-url").empty())
    return fail("the kubeconfig's cluster has \"proxy-url\", which is not supported");
  return {};
}

Result<Credentials> fromContext(const Kubeconfig& config, const std::string& name) {
  if (name.empty()) return fail("the kubeconfig has no current context");
  const auto context = config.find("context", name);
  if (!context) return std::unexpected(context.error());
  const auto cluster = config.find("cluster", text(context->settings, "cluster"));
  if (!cluster) return std::unexpected(cluster.error());
  const std::string userName = text(context->settings, "user");
  const auto user = userName.empty() ? Entry{} : config.find("user", userName);
  if (!user) return std::unexpected(user.error());

  auto credentials = forServer(text(cluster->settings, "server"));
  if (!credentials) return credentials;
  net::ClientTls& tls = credentials->tls;
  for (const Result<>& step :
       {checkSupported(cluster->settings, user->settings), cluster->readPem("certificate-authority", tls.caPem),
        user->readPem("client-certificate", tls.certificatePem), user->readPem("client-key", tls.keyPem)}) {
    if (!step) return std::unexpected(step.error());
  }
  tls.serverName = text(cluster->settings, "tls-server-name");
  credentials->token = text(user->settings, "token");
  credentials->tokenFile = user->path("tokenFile");
  if (const Json& plugin = at(user->settings, "exec"); !plugin.is_null()) {
    if (auto ran = askPlugin(plugin, user->folder, cluster->settings, *credentials); !ran)
      return std::unexpected(ran.error());
  }
  if (auto ns = text(context->settings, "namespace"); !ns.empty()) credentials->ns = std::move(ns);
  return credentials;
}

Result<Credentials> fromServiceAccount(const std::string& host) {
  const std::string folder = "/var/run/secrets/kubernetes.io/serviceaccount/";
  auto credentials = forServer("https://" + (host.contains(':') ? '[' + host + ']' : host) + ':' +
                               environment("KUBERNETES_SERVICE_PORT"));
  if (!credentials) return credentials;
  const auto authority = readFile(folder + "ca.crt");
  if (!authority) return fail(authority.error().message);
  credentials->tls.caPem = *authority;
  credentials->tokenFile = folder + "token";
  credentials->ns = readFile(folder + "namespace").value_or(credentials->ns);
  return credentials;
}

// Files of the list that do not exist are skipped, as long as one does.
Result<> addEach(Kubeconfig& config, const std::string& pathList) {
  Result<> outcome = fail("none of the files in KUBECONFIG exists: " + pathList);
  std::istringstream paths(pathList);
  for (std::string path; std::getline(paths, path, ':');) {
    auto added = config.add(path);
    if (failedWith(added, Error::Kind::NotFound)) continue;
    if (!added) return added;
    outcome = {};
  }
  return outcome;
}

}  // namespace

Result<Credentials> loadCredentials(const std::string& kubeconfigPath, const std::string& context) {
  Kubeconfig config;
  Result<> loaded;
  if (!kubeconfigPath.empty()) {
    loaded = config.add(kubeconfigPath);
  } else if (const auto pathList = environment("KUBECONFIG"); !pathList.empty()) {
    loaded = addEach(config, pathList);
  } else {
    loaded = config.add(environment("HOME") + "/.kube/config");
    const std::string host = environment("KUBERNETES_SERVICE_HOST");
    if (failedWith(loaded, Error::Kind::NotFound) && !host.empty() && context.empty()) return fromServiceAccount(host);
  }
  if (!loaded) return fail(loaded.error().message);
  return fromContext(config, context.empty() ? config.currentContext : context);
}

}  // namespace sw::kube
