#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace sw::cli {

// For bash, zsh or fish. It calls `shardwarden __complete`.
std::string completionScript(const std::string& shell);

// What the last word could become, one a line, in the form that kubectl expects of a plugin.
std::string complete(const CLI::App& app, const std::vector<std::string>& words);

}  // namespace sw::cli
