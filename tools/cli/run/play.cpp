// `holm build`, `holm export`, `holm plan` and `holm run`.
#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/control/status_text.hpp"
#include "tools/cli/install_text.hpp"
#include "tools/cli/run/external.hpp"
#include "tools/cli/run/network_role.hpp"
#include "tools/cli/run/run_files.hpp"
#include "tools/cli/run/signal_relay.hpp"
#include "tools/export/export.hpp"
#include "tools/game/input/input_script.hpp"
#include "tools/game/scenes/scene.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/live/run_record.hpp"
#include "tools/os/kernel_process.hpp"
#include "tools/os/user_folders.hpp"
#include "tools/plan/outline.hpp"
#include "tools/prepare/ready_game.hpp"

namespace holm::tools {
namespace {

ReadyGame prepare(const fs::path& folder, const Installation& holm, const Preparation& how) {
  ReadyGame game = prepare_game(folder, holm, say, how);
  for (const std::string& warning : game.warnings) say("warning: " + warning);
  return game;
}

void apply(const RunOptions& options, const RunFiles& files, ReadyGame& game) {
  v1::GameSpec& spec = game.spec;
  if (options.ticks) spec.set_ticks(*options.ticks);
  if (options.seconds) spec.set_ticks(std::llround(*options.seconds * spec.tick_rate()));
  spec.set_paced(!options.ticks);
  spec.set_seed(options.seed);
  spec.set_jobs(options.jobs);
  spec.set_headless(options.headless);
  spec.set_paused(options.paused);
  spec.set_verify(options.verify);
  if (const std::string folder = user_folder_of(game.file.name); is_utf8(folder))
    spec.set_user_folder(folder);
  files.add_to(spec);
  if (!files.script) return;
  std::vector<v1::Declarations> declarations;
  for (const Build& build : game.builds) {
    if (build.has_code()) declarations.push_back(build.declarations);
  }
  compile_input_script(*files.script, declarations, spec);
}

void check_flags_for(const ReadyGame& exported, const RunOptions& options, const Preparation& how) {
  if (options.watch) throw UsageError("an exported game has no sources to watch; drop --watch");
  for (const std::string& package : how.borrowed) {
    if (std::ranges::count(exported.builds, package, &Build::package) == 0) {
      throw Error(absl::StrCat("these flags need the package ", quote(package),
                               "; add it to \"plugins\", and export the game again"));
    }
  }
}

// `holm watch` for this run. As a process, it can be ended in the middle of a build.
class Watcher {
 public:
  Watcher(const fs::path& game, bool locked) : process_(launch(game, locked)) {}
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { process_.signal_group(SIGTERM); }

 private:
  static Launch launch(const fs::path& game, bool locked) {
    Launch watch{.command = {fs::read_symlink("/proc/self/exe"), "-C", game, "watch", "--pid",
                             std::to_string(::getpid())},
                 .own_group = true};
    if (locked) watch.command.emplace_back("--locked");
    return watch;
  }

  Process process_;
};

// One file that cannot be written does not cost the other.
bool try_write(const OutputFile& file, const std::string& text) {
  try {
    file.write(text);
    return true;
  } catch (const Error& error) {
    say(error.what());
    return false;
  }
}

// The renderer draws it as the game ends. The environment, unlike an option, outlasts a swap.
class Screenshot {
 public:
  // The path leads to the game's folder under whatever name that has by then.
  explicit Screenshot(const fs::path& game)
      : game_(Descriptor::open(game, O_PATH | O_DIRECTORY)),
        draft_(absl::StrCat("/proc/", ::getpid(), "/fd/", game_.get(), "/build/screenshot-",
                            ::getpid(), ".png")) {
    fs::remove(draft_);
    ::setenv("HOLM_SCREENSHOT", draft_.c_str(), 1);
  }
  Screenshot(const Screenshot&) = delete;
  Screenshot& operator=(const Screenshot&) = delete;
  ~Screenshot() { ::unlink(draft_.c_str()); }

  [[nodiscard]] bool write_to(const OutputFile& file) const {
    const std::optional<std::string> png = read_file(draft_);
    if (!png) say("there is no screenshot, since the renderer drew none");
    return png && try_write(file, *png);
  }

 private:
  Descriptor game_;
  fs::path draft_;
};

}  // namespace

void show_plan(const fs::path& game, PlanForm form, bool locked) {
  const Installation holm = Installation::of_this_program();
  ReadyGame ready = prepare_game(game, holm, say, {locking(locked)});
  const Outline outline(ready, plan_of(ready, holm));
  if (form == PlanForm::kDot) {
    for (const std::string& warning : outline.warnings) say("warning: " + warning);
    return print(plan_dot(outline));
  }
  print(form == PlanForm::kJson ? plan_json(outline) : plan_text(outline));
}

void build_game(const fs::path& game, bool json, bool locked) {
  const Installation holm = Installation::of_this_program();
  ReadyGame ready = prepare(game, holm, {locking(locked)});
  plan_of(ready, holm);
  print(json ? install_json(ready) : install_summary(ready));
}

void write_export(const fs::path& game, const fs::path& folder,
                  const std::vector<std::string>& extras, bool locked) {
  const Installation holm = Installation::of_this_program();
  ReadyGame ready = prepare(game, holm, {locking(locked)});
  plan_of(ready, holm);
  export_game(ready, holm, folder, extras);
  print(absl::StrCat(ready.file.name, " is exported; ", (folder / "play").string(), " plays it\n"));
}

ExitStatus run_game(const fs::path& game, const RunOptions& options) {
  const RunFiles files(options);
  const Installation holm = Installation::of_this_program();
  const NetworkRole role(options);
  Preparation how{.locking = locking(options.locked)};
  if (files.screenshot) how.borrowed.emplace_back(kRendererPackage);
  if (role.is_networked()) how.borrowed.emplace_back(kNetPackage);
  std::optional<ReadyGame> exported = open_export(game);
  if (exported) check_flags_for(*exported, options, how);
  ReadyGame ready = exported ? *std::move(exported) : prepare(game, holm, how);
  apply(options, files, ready);
  role.add_to(ready.spec);
  const ExternalPlugins external(options.external, ready.spec);

  std::optional<Screenshot> screenshot;
  if (files.screenshot) screenshot.emplace(game);

  SignalRelay signals;
  KernelProcess kernel(holm.kernel, ready.spec);
  ready.spec = v1::GameSpec();  // Its scenes may be large.
  kernel.watch(signals.descriptor(), [&] { signals.relay_to(kernel); });
  // It outlives the writing of the files, since `holm stop` waits for it to go.
  std::optional<RunRecord> record;
  if (const auto socket = kernel.wait_until_listening()) {
    record.emplace(game, *socket);
    external.announce(game, *socket);
  }

  v1::Outcome outcome;
  std::optional<Watcher> watcher;
  if (options.watch && record) watcher.emplace(game, options.locked);
  const Exit exit = kernel.wait_until_ended(outcome);
  watcher.reset();
  const bool ended_in_order = exit.ok() || exit.status == kRunSkipped;
  if (!ended_in_order && exit.status != kWrongInput) {
    say(signals.aborted() ? "ended at once; nothing was written"
                          : "the kernel ended with " + exit.describe());
  }
  if (!outcome.has_status()) return kWrongInput;

  bool written =
      !files.dump || try_write(*files.dump, write_scene(outcome.world(), Extent::kWhole));
  if (files.report && !try_write(*files.report, status_json(outcome.status()))) written = false;
  if (screenshot && !screenshot->write_to(*files.screenshot)) written = false;
  say(absl::StrCat(ready.file.name, " ended: ", status_summary(outcome.status())));
  return written && ended_in_order ? static_cast<ExitStatus>(exit.status) : kWrongInput;
}

}  // namespace holm::tools
