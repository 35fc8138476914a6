#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/completion.hpp"

namespace {

using sw::Result;
using sw::cli::Options;

constexpr int errorCode = 2;

using Commands = std::map<const CLI::App*, std::function<Result<int>()>>;

void addPersonsCommands(CLI::App& app, Options& options, Commands& commands) {
  const auto add = [&](const char* name, const char* description, Result<int> (*run)(const Options&)) {
    CLI::App* command = app.add_subcommand(name, description);
    command->add_option("--kubeconfig", options.kubeconfig, "The kubeconfig file");
    command->add_option("--context", options.context, "The kubeconfig's context");
    command->add_option("-o,--output", options.output, "The format")->check(CLI::IsMember({"text", "json"}));
    if (run != sw::cli::canDrain) command->add_option("-n,--namespace", options.ns, "The cluster's namespace");
    commands[command] = [run, &options] { return run(options); };
    return command;
  };
  const char* named = "The cluster, as NAME or KIND/NAME";

  CLI::App* status = add("status", "Draw each cluster's shards against its nodes", sw::cli::status);
  status->add_option("NAME", options.name, named);
  status->add_flag("-A,--all-namespaces", options.allNamespaces, "Look in every namespace");
  status->add_flag("-w,--watch", options.watch, "Keep drawing as things change");
  status->add_option("--by", options.by, "What the columns are")->check(CLI::IsMember({"node", "zone"}));

  CLI::App* canDrain = add("can-drain", "Tell whether these nodes can be down together", sw::cli::canDrain);
  CLI::Option* nodes = canDrain->add_option("NODE", options.nodes, "The nodes");
  canDrain->add_option("-l,--selector", options.selector, "The nodes, by label")->excludes(nodes);
  canDrain->footer(
      "It judges all namespaces and changes nothing. Exit 0: they can. 1: they cannot. 2: it cannot tell.");

  CLI::App* restart = add("restart", "Roll a cluster, or restart one member", sw::cli::restart);
  restart->add_option("NAME", options.name, named)->required();
  // An unset shell variable must not widen this to the whole cluster.
  restart->add_option("--member", options.member, "Just this pod")->check([](const std::string& name) {
    return name.empty() ? "the name is empty" : "";
  });

  CLI::App* replace = add("replace", "Replace a member with a new one, data first", sw::cli::replace);
  replace->add_option("NAME", options.name, named)->required();
  replace->add_option("--member", options.member, "The member's pod")->required();
  replace->add_flag("--accept-data-loss", options.acceptDataLoss, "Give up whatever this member alone holds");
}

void addOperator(CLI::App& app, sw::cli::OperatorOptions& options, Commands& commands) {
  CLI::App* run = app.add_subcommand("operator", "Run the operator");
  run->add_option("--namespace", options.ns, "Where its lease and its webhook's Service are")->required();
  run->add_option("--identity", options.identity, "A name that no other replica has")->required();
  run->add_option("--watch-namespace", options.watchedNamespace, "Manage this namespace alone");
  run->add_option("--webhook-configuration", options.webhookConfiguration,
                  "The ValidatingWebhookConfiguration that calls it")
      ->capture_default_str();
  run->add_option("--port", options.port, "For the webhook and the probes")->capture_default_str();
  run->add_option("--metrics-port", options.metricsPort, "For /metrics")->capture_default_str();
  run->add_option("--kubeconfig", options.kubeconfig, "Outside a cluster: the kubeconfig file");
  run->add_option("--context", options.context, "Outside a cluster: the kubeconfig's context");
  commands[run] = [&options] { return sw::cli::runOperator(options); };
}

// In reverse, as CLI11 takes them, and with kubectl's "-n=shop" as "-nshop".
std::vector<std::string> forParser(const std::vector<std::string>& words) {
  std::vector<std::string> reversed(words.rbegin(), words.rend());
  for (std::string& word : reversed) {
    if (word.size() > 3 && word[0] == '-' && word[1] != '-' && word[2] == '=') word.erase(2, 1);
  }
  return reversed;
}

int print(const std::string& text) { return std::cout << text << std::flush ? 0 : errorCode; }

int complain(std::string_view message) {
  std::cerr << "shardwarden: " << message << '\n';
  return errorCode;
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Shardwarden runs databases on Kubernetes, and keeps their data through drains and edits.",
               "shardwarden");
  app.require_subcommand(1);
  Options options;
  sw::cli::OperatorOptions operatorOptions;
  std::string shell;
  Commands commands;
  addPersonsCommands(app, options, commands);
  addOperator(app, operatorOptions, commands);
  commands[app.add_subcommand("crds", "Print the CustomResourceDefinitions")] = [] {
    return print(sw::cli::customResourceDefinitions());
  };
  commands[app.add_subcommand("version", "Print the version")] = [] { return print(SHARDWARDEN_VERSION "\n"); };
  CLI::App* completion = app.add_subcommand("completion", "Print a script that completes commands in your shell");
  completion->add_option("SHELL", shell)->required()->check(CLI::IsMember({"bash", "fish", "zsh"}));
  commands[completion] = [&shell] { return print(sw::cli::completionScript(shell)); };

  const std::vector<std::string> words(argv + 1, argv + argc);
  // kubectl completes a plugin's arguments through a program of this name.
  if (std::string_view(argv[0]).ends_with("kubectl_complete-shardwarden")) return print(sw::cli::complete(app, words));
  if (!words.empty() && words.front() == "__complete")
    return print(sw::cli::complete(app, {words.begin() + 1, words.end()}));
  try {
    app.parse(forParser(words));
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    const bool unknown = app.get_subcommands().empty() && !words.empty();
    return complain(
        (unknown ? "the first word must be a command, not \"" + words.front() + '"' : std::string(error.what())) +
        "; see --help");
  }
  const Result<int> code = commands.at(app.get_subcommands().front())();
  return code ? *code : complain(code.error().message);
} catch (const std::exception& error) {
  return complain(error.what());
}
