#include "cli/completion.hpp"

#include <CLI/CLI.hpp>
#include <map>

#include "cli/commands.hpp"

namespace sw::cli {
namespace {

std::vector<std::string> candidates(const CLI::App& app, const std::vector<std::string>& words) {
  std::vector<std::string> found;
  const CLI::App* command = nullptr;
  for (const CLI::App* one : app.get_subcommands({})) {
    found.push_back(one->get_name());
    if (words.size() > 1 && one->get_name() == words.front()) command = one;
  }
  if (words.size() == 1) return found;
  found.clear();
  if (command == nullptr) return found;
  if (words.back().starts_with('-')) {
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) found.push_back("--" + name);
    }
    return found;
  }

  Options options;
  const std::map<std::string, std::string*> settings{{"-n", &options.ns},
                                                     {"--namespace", &options.ns},
                                                     {"--context", &options.context},
                                                     {"--kubeconfig", &options.kubeconfig}};
  for (std::size_t i = 1; i + 2 < words.size(); ++i) {
    if (settings.contains(words[i])) *settings.at(words[i]) = words[i + 1];
  }
  const std::string& before = words[words.size() - 2];
  if (before == "--member") return namesOf(Names::Members, options);
  if (before == "-o" || before == "--output") return {"json", "text"};
  if (before == "--by") return {"node", "zone"};
  if (settings.contains(before) || before == "-l" || before == "--selector") return {};
  if (command->get_option_no_throw("SHELL") != nullptr) return {"bash", "fish", "zsh"};
  if (command->get_option_no_throw("NODE") != nullptr) return namesOf(Names::Nodes, options);
  return command->get_option_no_throw("NAME") != nullptr ? namesOf(Names::Clusters, options) : found;
}

}  // namespace

std::string completionScript(const std::string& shell) {
  if (shell == "fish") {
    return "complete -c shardwarden -f -a '(set -l word (commandline -ct); shardwarden __complete (commandline "
           "-opc)[2..] \"$word\" | "
           "string match -v \":*\")'\n";
  }
  if (shell == "zsh") {
    return "_shardwarden() { compadd -- ${${(f)\"$(shardwarden __complete \"${(@)words[2,CURRENT]}\")\"}:#:*} }\n"
           "compdef _shardwarden shardwarden\n";
  }
  return "_shardwarden() { mapfile -t COMPREPLY < <(shardwarden __complete \"${COMP_WORDS[@]:1:COMP_CWORD}\" | grep -v "
         "'^:'); }\n"
         "complete -F _shardwarden shardwarden\n";
}

std::string complete(const CLI::App& app, const std::vector<std::string>& words) {
  const std::vector<std::string> given = words.empty() ? std::vector<std::string>{""} : words;
  std::string lines;
  for (const std::string& candidate : candidates(app, given)) {
    if (candidate.starts_with(given.back())) lines += candidate + "\n";
  }
  return lines + ":4\n";  // No file names.
}

}  // namespace sw::cli
