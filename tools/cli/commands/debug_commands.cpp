// `holm debug`, and the arguments of `holm replay`.
#include <absl/strings/str_cat.h>

#include "tools/cli/console.hpp"
#include "tools/cli/run/replay.hpp"
#include "tools/debug/debugger.hpp"
#include "tools/live/control_client.hpp"
#include "tools/live/run_record.hpp"

namespace holm::tools {
namespace {

constexpr const char* kBreakHelp = "Stop at FILE:LINE or at a function; may be repeated";

struct DebugOptions {
  std::string plugin;
  bool gdb = false;
  DebugSession session;
};

void debug_plugin(const Target& target, DebugOptions& options) {
  v1::InviteRequest request;
  request.set_plugin(options.plugin);
  const v1::Invitation invitation =
      ControlClient(RunningGame::find(target.game, target.pid).socket).call(request);
  options.session.language = invitation.language();
  const bool uses_pdb = invitation.language() == kPython && !options.gdb;
  const Launch debugger = (uses_pdb ? under_pdb : under_gdb)(invitation.plugin(), options.session);
  say(absl::StrCat(options.plugin, " moves under ", uses_pdb ? "pdb" : "gdb",
                   " once it runs. Ctrl-C stops it, and `quit` gives it back to the game."));
  replace_process(debugger);
}

void declare_debug(CommandLine& line) {
  auto& given = line.keep<DebugOptions>();
  Command& debug = line.add("debug", "Move a plugin of the running game under gdb, or pdb",
                            [&] { debug_plugin(line.target(), given); });
  debug.is_live().word("PLUGIN", given.plugin, "The name of its package").required();
  debug.words("--break", given.session.breakpoints, kBreakHelp).shown_as("PLACE");
  debug.flag("--gdb", given.gdb, "Use gdb also for Python");
  debug.rest(given.session.arguments, "Arguments after -- go to the debugger.");
}

void declare_replay(CommandLine& line) {
  auto& given = line.keep<ReplayOptions>();
  Command& replay = line.add("replay", "Repeat the run in a crash capsule, with no game",
                             [&] { return replay_capsule(line, given); });
  replay.file("FILE", given.capsule, "The capsule (default: the game's newest)");
  replay.flag("--gdb", given.gdb, "Under gdb");
  replay.flag("--pdb", given.pdb, "Under pdb").excludes("--gdb");
  replay.words("--break", given.breakpoints, kBreakHelp).shown_as("PLACE");
  replay.flag("--rebuild", given.rebuild, "With a build of the present sources");
  replay.flag("--sanitize", given.sanitize, "The same, with the language's sanitizers");
  replay.number("--deadline", given.deadline, "The seconds that the run may take (default: 2)",
                0.001, 86400);
  replay.rest(given.rest,
              "Arguments after -- go to the debugger. With none, they are a wrapper command,\n"
              "as in `holm replay FILE -- valgrind`.");
}

}  // namespace

void declare_debug_commands(CommandLine& line) {
  declare_debug(line);
  declare_replay(line);
}

}  // namespace holm::tools
