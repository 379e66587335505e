#include "tools/debug/debugger.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <unistd.h>

#include "holm/v1/spec.pb.h"
#include "tools/game/text/error_list.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

// Otherwise a script is in charge, given by the arguments or on standard input.
bool runs_at_once(const DebugSession& session) {
  return session.arguments.empty() && (!session.breakpoints.empty() || ::isatty(STDIN_FILENO) != 0);
}

// Its program is found from any folder.
std::vector<std::string> command_of(const v1::PluginSpec& plugin) {
  std::vector<std::string> command(plugin.command().begin(), plugin.command().end());
  if (command.at(0).find('/') != std::string::npos) {
    command[0] = (fs::path(plugin.directory()) / command[0]).lexically_normal();
  }
  return command;
}

Launch launch_of(const v1::PluginSpec& plugin, std::vector<std::string> command) {
  return {.command = std::move(command),
          .directory = plugin.directory(),
          .environment = {plugin.environment().begin(), plugin.environment().end()},
          .input = STDIN_FILENO};
}

}  // namespace

Launch wrapped(const v1::PluginSpec& plugin, std::vector<std::string> wrapper) {
  if (wrapper.at(0).find('/') != std::string::npos) wrapper[0] = fs::absolute(wrapper[0]);
  for (std::string& word : command_of(plugin)) wrapper.push_back(std::move(word));
  return launch_of(plugin, std::move(wrapper));
}

Launch under_gdb(const v1::PluginSpec& plugin, const DebugSession& session) {
  if (find_program("gdb").empty()) throw Error("gdb is not in PATH; install the package gdb");
  // rust-gdb is gdb with the printers for Rust's own types.
  const bool is_rust = session.language == "Rust";
  std::vector<std::string> gdb{is_rust && !find_program("rust-gdb").empty() ? "rust-gdb" : "gdb",
                               "--quiet"};
  const auto add_command = [&](const std::string& command) {
    gdb.insert(gdb.end(), {"-ex", command});
  };
  // gdb itself stays here, where the user's paths start from.
  if (!plugin.directory().empty()) add_command("set cwd " + plugin.directory());
  if (const std::string game = variable_of(plugin, "HOLM_GAME"); fs::is_directory(game)) {
    gdb.push_back("--directory=" + game);
  }
  add_command("set breakpoint pending on");
  add_command("set print thread-events off");
  for (const std::string& place : session.breakpoints) add_command("break " + place);
  if (is_rust) add_command("break std::panicking::rust_panic");
  if (session.language == "C++" && session.stops_at_exceptions) add_command("catch throw");
  if (runs_at_once(session)) {
    add_command("run");
  } else if (session.arguments.empty()) {
    add_command("starti");  // After which both `run` and `continue` work.
  }
  gdb.insert(gdb.end(), session.arguments.begin(), session.arguments.end());

  gdb.emplace_back("--args");
  const std::vector<std::string> command = command_of(plugin);
  // gdb cannot load a script, but it follows a program into what that executes.
  if (read_file(find_program(command[0]), 2).value_or("").starts_with("#!")) {
    gdb.emplace_back("env");
  }
  gdb.insert(gdb.end(), command.begin(), command.end());
  Launch launch = launch_of(plugin, std::move(gdb));
  launch.directory.clear();
  return launch;
}

// The other half is bridges/python/holm/_process/debugger.py.
Launch under_pdb(const v1::PluginSpec& plugin, const DebugSession& session) {
  if (session.language != kPython) {
    throw Error(absl::StrCat(quote(plugin.name()), " is not written in Python; use --gdb"));
  }
  std::vector<std::string> commands;
  commands.reserve(session.breakpoints.size());
  for (const std::string& place : session.breakpoints) commands.push_back("break " + place);
  for (std::size_t i = 0; i < session.arguments.size(); i += 2) {
    if (session.arguments[i] != "-c" || i + 1 == session.arguments.size()) {
      throw UsageError("after --, pdb takes only -c COMMAND, any number of times");
    }
    commands.push_back(session.arguments[i + 1]);
  }
  if (runs_at_once(session)) commands.emplace_back("continue");
  Launch launch = launch_of(plugin, command_of(plugin));
  launch.environment.emplace_back("HOLM_DEBUGGER=pdb");
  launch.environment.push_back("HOLM_DEBUGGER_COMMANDS=" + absl::StrJoin(commands, "\n"));
  return launch;
}

std::string new_guest_token() {
  std::string bytes(16, '\0');
  if (::getentropy(bytes.data(), bytes.size()) != 0) throw os_error("cannot make a token");
  return absl::BytesToHexString(bytes);
}

void add_guest_environment(v1::PluginSpec& plugin, const std::string& socket) {
  plugin.add_environment("HOLM_SOCKET=" + socket);
  plugin.add_environment("HOLM_TOKEN=" + plugin.guest_token());
  plugin.add_environment("HOLM_PACKAGE=" + plugin.name());
}

std::string variable_of(const v1::PluginSpec& plugin, const std::string& name) {
  for (const std::string& entry : plugin.environment()) {
    if (entry.starts_with(name + '=')) return entry.substr(name.size() + 1);
  }
  return {};
}

}  // namespace holm::tools
