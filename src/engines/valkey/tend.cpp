#include "engines/valkey/tend.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/valkey/pod.hpp"
#include "engines/valkey/users.hpp"

namespace sw::valkey {
namespace {

void keepSettings(reconcile::Plan& plan, const Caller& caller, const LiveSettings& settings, const Server& server) {
  const Command command = settings.command(server.facts.text(stampSetting));
  plan.waitFor("configuring " + server.name());
  plan.act(
      {.name = "configuring " + server.name(),
       .work = [caller, name = server.name(), command] { return caller.tell(name, {command}, Error::Kind::Rejected); },
       .stallReason = "InvalidConfig"});
}

}  // namespace

bool isActive(const reconcile::Plan& plan, const Server& server) {
  const api::Member* member = plan.status.member(server.name());
  return server.answers() && member != nullptr && member->admitted && !member->leaving;
}

void checkTrust(reconcile::Plan& plan, const Server& server) {
  if (server.answers() || !server.silence->message.contains("certificate")) return;
  plan.stallOn(
      "CertificateRejected",
      fmt::format("{} {}. The certificate must cover {}, and while the authority changes, ca.crt must hold both "
                  "the old one and the new",
                  server.name(), server.silence->message, server.host));
}

void keepUsers(reconcile::Plan& plan, const Caller& caller, const Server& server) {
  const std::optional<reconcile::Login>& login = plan.world.materials.login;
  if (!login || objectionTo(*login)) return;
  std::vector<Command> commands = userCommands(*login, server.users);
  if (!commands.empty())
    plan.act(caller.order("setting the password on " + server.name(), server.name(), std::move(commands)));
}

void keepServers(reconcile::Plan& plan, const Caller& caller, const LiveSettings& settings,
                 const std::vector<const Server*>& servers) {
  const api::Cluster& cluster = plan.world.cluster;
  plan.keepService(cluster.name, serverPool, "primary", {clientEndpoint(cluster).port});

  const auto isConfigured = [&](const Server* server) { return settings.areApplied(server->facts.text(stampSetting)); };
  const bool accepted = std::ranges::any_of(servers, isConfigured);
  keepMountedFiles(plan, accepted ? std::optional(settings.file()) : std::nullopt);
  // One server tries new settings first, a replica if there is one.
  const auto taster = std::ranges::min_element(servers, {}, &Server::isPrimary);
  for (const Server* server : servers) {
    keepUsers(plan, caller, *server);
    if (!isConfigured(server) && (accepted || server == *taster)) keepSettings(plan, caller, settings, *server);
  }
}

}  // namespace sw::valkey
