#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/commands.hpp"

int main(int argc, char** argv) try {
  CLI::App app("Shardwarden runs databases on Kubernetes, and keeps their data through drains and edits.",
               "shardwarden");
  app.require_subcommand(1);

  sw::cli::OperatorOptions options;
  CLI::App* run = app.add_subcommand("operator", "Run the operator");
  run->add_option("--namespace", options.ns, "Where its lease and its webhook's Service are")->required();
  run->add_option("--identity", options.identity, "A name that no other replica has")->required();
  run->add_option("--port", options.port, "For the webhook and the probes")->capture_default_str();
  run->add_option("--kubeconfig", options.kubeconfig, "Outside a cluster: the kubeconfig file");
  run->add_option("--context", options.context, "Outside a cluster: the kubeconfig's context");
  const CLI::App* crds = app.add_subcommand("crds", "Print the CustomResourceDefinitions");
  const CLI::App* version = app.add_subcommand("version", "Print the version");
  CLI11_PARSE(app, argc, argv);

  if (crds->parsed()) std::cout << sw::cli::customResourceDefinitions();
  if (version->parsed()) std::cout << SHARDWARDEN_VERSION << '\n';
  const sw::Result<> done = run->parsed() ? sw::cli::runOperator(options) : sw::Result<>();
  if (!done) std::cerr << "shardwarden: " << done.error().message << '\n';
  return done ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "shardwarden: " << error.what() << '\n';
  return 1;
}
