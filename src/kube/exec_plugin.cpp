#include "kube/exec_plugin.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <vector>

#include "base/crypto.hpp"

namespace sw::kube {
namespace {

constexpr std::size_t mostOutput = 1 << 20;

std::vector<char*> nullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& one) { return one.data(); });
  return pointers;
}

// An Error completes "<program> ...".
Result<std::string> outputOf(std::vector<std::string> arguments, std::vector<std::string> variables) {
  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0) return fail(fmt::format("cannot be run: {}", std::strerror(errno)));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments.front().c_str(), &actions, nullptr, nullTerminated(arguments).data(),
                                 nullTerminated(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  close(pipe[1]);
  std::string output;
  std::array<char, 4096> buffer{};
  for (ssize_t got = 0; output.size() < mostOutput && (got = read(pipe[0], buffer.data(), buffer.size())) > 0;)
    output.append(buffer.data(), static_cast<std::size_t>(got));
  close(pipe[0]);
  if (error != 0) return fail(fmt::format("cannot be run: {}", std::strerror(error)), Error::Kind::NotFound);
  int status = 0;
  waitpid(child, &status, 0);
  if (status != 0) return fail("has failed");
  return output;
}

std::vector<std::string> environmentFor(const Json& plugin, const Json& request) {
  StringMap values{{"KUBERNETES_EXEC_INFO", serialize(request)}};
  for (const Json& variable : items(plugin, "env")) values.emplace(text(variable, "name"), text(variable, "value"));
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    if (const auto sign = inherited.find('='); sign != std::string_view::npos)
      values.emplace(inherited.substr(0, sign), inherited.substr(sign + 1));
  }
  std::vector<std::string> variables;
  variables.reserve(values.size());
  for (const auto& [name, value] : values) variables.push_back(fmt::format("{}={}", name, value));
  return variables;
}

}  // namespace

Result<> askPlugin(const Json& plugin, const std::filesystem::path& folder, const Json& cluster,
                   Credentials& credentials) {
  const std::string command = text(plugin, "command");
  std::vector<std::string> arguments{command.contains('/') ? (folder / command).string() : command};
  for (const Json& argument : items(plugin, "args"))
    arguments.push_back(argument.is_string() ? text(argument) : serialize(argument));
  json::object spec{{"interactive", at(plugin, "interactiveMode") != "Never" && isatty(STDIN_FILENO) == 1}};
  if (flag(plugin, "provideClusterInfo")) {
    spec["cluster"] = {{"server", at(cluster, "server")},
                       {"certificate-authority-data", toBase64(credentials.tls.caPem)}};
  }
  const Json request{{"apiVersion", at(plugin, "apiVersion")}, {"kind", "ExecCredential"}, {"spec", std::move(spec)}};

  const Result<std::string> output = outputOf(std::move(arguments), environmentFor(plugin, request));
  if (!output) {
    const std::string hint = failedWith(output, Error::Kind::NotFound) ? text(plugin, "installHint") : "";
    return fail(fmt::format("the kubeconfig's exec plugin {} {}{}{}", command, output.error().message,
                            hint.empty() ? "" : ". ", hint));
  }
  const Json status = at(parseJson(*output).value_or(Json()), "status");
  if (text(status, "token").empty() && text(status, "clientKeyData").empty())
    return fail(fmt::format("the kubeconfig's exec plugin {} printed no token and no certificate", command));
  credentials.token = text(status, "token");
  if (!text(status, "clientKeyData").empty()) {
    credentials.tls.certificatePem = text(status, "clientCertificateData");
    credentials.tls.keyPem = text(status, "clientKeyData");
  }
  credentials.expires = fromRfc3339(text(status, "expirationTimestamp"));
  return {};
}

}  // namespace sw::kube
