#include "engines/solr/security.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "engines/solr/pod.hpp"

namespace sw::solr {
namespace {

// Marks the user that comes from the Secret, so that it can be removed when its name changes.
constexpr auto clientRole = "from-secret";

// The salt follows from a secret of ours, so the same password gives the same text.
std::string credential(const std::string& user, const std::string& password, const std::string& internalPassword) {
  const std::string salt = sha256(internalPassword + user);
  return toBase64(sha256(sha256(salt + password))) + " " + toBase64(salt);
}

// The kubelet's probe has no login. With blockUnknown it could not pass, so the last rule shuts strangers out instead.
json::array withOwnRules(json::array rules) {
  const auto isNamed = [](std::string_view name) {
    return [name](const Json& rule) { return text(rule, "name") == name; };
  };
  if (rules.empty() || !isNamed("health")(rules.front()))
    rules.insert(rules.begin(), json::object{{"name", "health"}, {"role", nullptr}});
  if (std::ranges::none_of(rules, isNamed("all"))) rules.push_back(json::object{{"name", "all"}, {"role", "admin"}});
  return rules;
}

}  // namespace

std::optional<std::string> objectionTo(const reconcile::Login& login) {
  if (login.username == reconcile::operatorUser) return "the username shardwarden is the operator's own";
  if (login.username.contains(':')) return "a username cannot hold a colon";
  return std::nullopt;
}

Json securityFor(const Json& present, const reconcile::Login& login, const std::string& internalPassword) {
  json::object credentials = fields(present, "authentication", "credentials");
  json::object roles = fields(present, "authorization", "user-role");
  if (login.passwords.empty())
    return credentials.contains(reconcile::operatorUser) || !present.is_object() ? json::object{} : present;

  const std::string user = login.usernameOr(defaultUsername);
  // Solr has one password for a user. So an earlier one lives on, if asked to, only under an earlier name.
  for (const auto& [name, held] : fields(present, "authorization", "user-role")) {
    if (login.passwords.size() > 1 || name == user || std::ranges::count(items(held), clientRole) == 0) continue;
    credentials.erase(name);
    roles.erase(name);
  }
  credentials[reconcile::operatorUser] = credential(reconcile::operatorUser, internalPassword, internalPassword);
  credentials[user] = credential(user, login.password(), internalPassword);
  roles[reconcile::operatorUser] = json::array{"admin"};
  roles[user] = json::array{"admin", clientRole};

  Json wanted = {{"authentication", json::object{{"class", "solr.BasicAuthPlugin"}}},
                 {"authorization", json::object{{"class", "solr.RuleBasedAuthorizationPlugin"}}}};
  for (const char* section : {"authentication", "authorization"}) {
    if (!fields(present, section).empty()) wanted.at(section) = at(present, section);
  }
  for (const auto& [key, value] : fields(present)) wanted.as_object().emplace(key, value);
  wanted.at("authentication").as_object()["blockUnknown"] = false;
  wanted.at("authorization").as_object()["permissions"] = withOwnRules(items(wanted, "authorization", "permissions"));
  wanted.at("authentication").as_object()["credentials"] = std::move(credentials);
  wanted.at("authorization").as_object()["user-role"] = std::move(roles);
  return wanted;
}

}  // namespace sw::solr
