#include "engines/valkey/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace sw::valkey {
namespace {

// Those that CONFIG SET refuses in 9.0 and 9.1; and appendonly, which decides what a restart finds on the disk.
bool isReadAtStart(std::string_view name) {
  static const std::vector<std::string_view> names = split(
      "always-show-logo aof-rewrite-cpulist aof_rewrite_cpulist appendonly bgsave-cpulist bgsave_cpulist bio-cpulist "
      "bio_cpulist cluster-databases databases disable-thp enable-debug-command enable-module-command "
      "enable-protected-configs hash-seed logfile mptcp pidfile rdbchecksum rdma-bind rdma-completion-vector "
      "rdma-rx-size repl-mptcp server-cpulist server_cpulist set-proc-title socket-mark-id supervised syslog-enabled "
      "syslog-facility syslog-ident tcp-backlog unixsocket unixsocketgroup unixsocketperm",
      " ");
  return std::ranges::count(names, name) > 0;
}

StringMap select(const Config& config, bool readAtStart) {
  StringMap settings;
  for (const auto& [name, value] : config) {
    if (isReadAtStart(name) == readAtStart) settings[name] = value.text;
  }
  return settings;
}

// Valkey's own quoting. "$" is escaped too, since Kubernetes expands it in a container's variables.
std::string quoted(std::string_view value) {
  std::string text = "\"";
  for (const unsigned char byte : value) {
    const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '$';
    text += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return text + '"';
}

// A stamp is "{title} <digest> <name>...".
std::vector<std::string_view> namesIn(std::string_view stamp) {
  const std::vector<std::string_view> words = split(stamp, " ");
  if (words.size() < 2 || words[1].starts_with('{')) return {};
  return {words.begin() + 2, words.end()};
}

}  // namespace

StringMap startSettings(const Config& config) { return select(config, true); }

std::string asConfigLines(const StringMap& settings) {
  std::string lines;
  for (const auto& [name, value] : settings) lines += fmt::format("{} {}\n", name, quoted(value));
  return lines;
}

LiveSettings::LiveSettings(const Config& config)
    : settings_(select(config, false)), digest_(sha256Hex(asConfigLines(settings_)).substr(0, 12)) {}

bool LiveSettings::areApplied(std::string_view stamp) const { return stamp.starts_with("{title} " + digest_); }

bool LiveSettings::leaveResidue(std::string_view stamp) const {
  // Until the rest is accepted, a restart would only bring the residue back from the file.
  return areApplied(stamp) && std::ranges::any_of(namesIn(stamp), [&](std::string_view name) {
           return !settings_.contains(std::string(name));
         });
}

int LiveSettings::fewestCopies() const {
  const std::string replicas = value("min-replicas-to-write", value("min-slaves-to-write", "0"));
  return 1 + static_cast<int>(std::clamp<std::int64_t>(toInteger(replicas).value_or(0), 0, 100));
}

std::string LiveSettings::value(const std::string& name, const std::string& otherwise) const {
  return settings_.contains(name) ? settings_.at(name) : otherwise;
}

StringMap LiveSettings::stamped(std::string_view earlierStamp) const {
  std::set<std::string_view> names;
  for (const std::string_view name : namesIn(earlierStamp)) names.insert(name);
  for (const auto& [name, value] : settings_) names.insert(name);
  StringMap all = settings_;
  all[stampSetting] = fmt::format("{{title}} {} {}", digest_, fmt::join(names, " "));
  return all;
}

net::Command LiveSettings::command(std::string_view stamp) const {
  net::Command command{"CONFIG", "SET"};
  for (const auto& [name, value] : stamped(stamp)) command.insert(command.end(), {name, value});
  return command;
}

std::string LiveSettings::file() const { return asConfigLines(stamped("")); }

}  // namespace sw::valkey
