#include "tools/cli/run/replay.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "tools/cli/console.hpp"
#include "tools/cli/run/signal_relay.hpp"
#include "tools/debug/debugger.hpp"
#include "tools/debug/foreground.hpp"
#include "tools/debug/opened_capsule.hpp"
#include "tools/os/kernel_process.hpp"
#include "tools/prepare/ready_game.hpp"

namespace holm::tools {
namespace {

// A sanitizer slows a plugin down, and its report takes seconds.
constexpr double kSanitizedSeconds = 60;

// The game that the user named or is in, or else the one that left the capsule.
fs::path sources_of(const OpenedCapsule& capsule, const CommandLine& line) {
  if (line.folder() != "." || fs::exists("game.toml")) return line.game();
  const fs::path origin = variable_of(capsule.plugin, "HOLM_GAME");
  if (!origin.empty() && fs::exists(origin / "game.toml")) return find_game(origin);
  throw Error(absl::StrCat("a new build of ", quote(capsule.plugin.name()),
                           " needs its sources; name its game with -C DIR"));
}

Build build_afresh(const fs::path& folder, const std::string& package, bool sanitize,
                   const Installation& holm) {
  ReadyGame game = prepare_game(folder, holm, say);
  const auto build = std::ranges::find(game.builds, package, &Build::package);
  if (build == game.builds.end() || !build->has_code()) {
    throw Error(absl::StrCat("the game in ", folder.string(), " has no plugin ", quote(package),
                             "; name the capsule's game with -C DIR"));
  }
  return sanitize ? build_sanitized(game, package, holm, say) : std::move(*build);
}

bool ran_to_end(const Exit& exit) { return exit.ok() || exit.status == kRunSkipped; }

ExitStatus status_of(const Exit& kernel) {
  if (ran_to_end(kernel)) return static_cast<ExitStatus>(kernel.status);
  if (kernel.status != kWrongInput) say("the kernel ended with " + kernel.describe());
  return kWrongInput;
}

ExitStatus replay_plainly(const v1::GameSpec& spec, const Installation& holm) {
  SignalRelay signals;
  KernelProcess kernel(holm.kernel, spec);
  kernel.watch(signals.descriptor(), [&] { signals.relay_to(kernel); });
  kernel.wait_until_listening();
  v1::Outcome outcome;
  return status_of(kernel.wait_until_ended(outcome));
}

Launch guest_of(const v1::PluginSpec& plugin, const std::string& language,
                const ReplayOptions& options) {
  if (!options.gdb && !options.pdb) return wrapped(plugin, options.rest);
  const DebugSession session{.breakpoints = options.breakpoints,
                             .arguments = options.rest,
                             .language = language,
                             .stops_at_exceptions = true};
  return options.gdb ? under_gdb(plugin, session) : under_pdb(plugin, session);
}

// Each kernel repeats the run once. While gdb lasts another follows, behind the same link to its
// socket, so that `run` works again.
ExitStatus replay_as_guest(v1::GameSpec spec, const OpenedCapsule& capsule,
                           const ReplayOptions& options, const Installation& holm) {
  spec.mutable_plugins(0)->set_guest_token(new_guest_token());
  const fs::path link = capsule.folder.path() / "socket";
  v1::PluginSpec plugin = spec.plugins(0);
  add_guest_environment(plugin, link);
  const Launch launch = guest_of(plugin, capsule.language, options);

  std::optional<Foreground> guest;
  std::optional<Exit> result;
  do {
    // A later kernel may get no guest, and then has nothing to tell.
    const CapturedOutput later;
    KernelProcess kernel(holm.kernel, spec, guest ? later.descriptor() : -1);
    if (const auto socket = kernel.wait_until_listening()) {
      fs::remove(link);
      fs::create_symlink(*socket, link);
      if (guest) say("`run` repeats the run again");
      if (!guest) guest.emplace(launch);
      kernel.watch(guest->descriptor(), [&] {
        if (!guest->forward_signals()) kernel.request_stop();
      });
    }
    v1::Outcome outcome;
    const Exit exit = kernel.wait_until_ended(outcome);
    if (ran_to_end(exit) && result) say(later.text());
    if (ran_to_end(exit) || !result) result = exit;
    if (!ran_to_end(exit)) break;
  } while (options.gdb && guest && guest->forward_signals());

  if (const Exit exit = guest ? guest->wait() : Exit{}; !exit.ok()) {
    say(absl::StrCat(launch.command[0], " ended with ", exit.describe()));
  }
  return status_of(*result);
}

}  // namespace

ExitStatus replay_capsule(const CommandLine& line, const ReplayOptions& options) {
  const bool has_debugger = options.gdb || options.pdb;
  if (!options.breakpoints.empty() && !has_debugger) {
    throw UsageError("--break needs a debugger; add --gdb or --pdb");
  }
  const Installation holm = Installation::of_this_program();
  const fs::path file = options.capsule ? *options.capsule : newest_capsule(line.game());
  const OpenedCapsule capsule(file, holm);
  say(absl::StrCat(file.string(), ": ", capsule.summary));

  Build fresh;
  if (options.sanitize || options.rebuild) {
    fresh = build_afresh(sources_of(capsule, line), capsule.plugin.name(), options.sanitize, holm);
  }
  v1::GameSpec spec;
  spec.set_capsule(capsule.path);
  *spec.add_plugins() = fresh.has_code() ? fresh.plugin : capsule.plugin;
  spec.mutable_faults()->set_startup_seconds(std::max(kSanitizedSeconds, options.deadline));
  spec.mutable_faults()->set_deadline_seconds(
      options.sanitize && options.deadline == 0 ? kSanitizedSeconds : options.deadline);
  if (!has_debugger && options.rest.empty()) return replay_plainly(spec, holm);
  return replay_as_guest(std::move(spec), capsule, options, holm);
}

}  // namespace holm::tools
