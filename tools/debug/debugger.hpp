// The commands that start a plugin as a guest: by itself, in a wrapper, or under a debugger.
#pragma once

#include <string>
#include <vector>

#include "tools/os/process.hpp"

namespace holm::v1 {
class PluginSpec;
}  // namespace holm::v1

namespace holm::tools {

/// What Hello calls the language whose debugger is pdb.
inline constexpr const char* kPython = "Python";

struct DebugSession {
  std::vector<std::string> breakpoints;  ///< Each is "file:line" or a function.
  std::vector<std::string> arguments;    ///< The debugger's own.
  std::string language;                  ///< As in Hello.
  bool stops_at_exceptions = false;      ///< In C++, where a throw need not be a failure.
};

/// Each of these takes this process's standard input. `plugin` has a guest's whole environment.
Launch wrapped(const v1::PluginSpec& plugin, std::vector<std::string> wrapper);
Launch under_gdb(const v1::PluginSpec& plugin, const DebugSession& session);
Launch under_pdb(const v1::PluginSpec& plugin, const DebugSession& session);

/// A token that no other process can guess.
std::string new_guest_token();

/// Adds the variables with which a guest of `plugin`, which has a token, finds its kernel.
void add_guest_environment(v1::PluginSpec& plugin, const std::string& socket);

/// The value of a variable in the plugin's environment, or nothing.
std::string variable_of(const v1::PluginSpec& plugin, const std::string& name);

}  // namespace holm::tools
