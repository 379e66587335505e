// `holm build` and `holm run`.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <cmath>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/run_record.hpp"
#include "tools/cli/signal_relay.hpp"
#include "tools/cli/status_text.hpp"
#include "tools/game/json_text.hpp"
#include "tools/game/scene.hpp"
#include "tools/os/kernel_process.hpp"
#include "tools/os/output_file.hpp"
#include "tools/packages/builder.hpp"

namespace holm::tools {
namespace {

struct ReadyGame {
  std::string name;
  std::vector<Build> builds;  ///< Holding them keeps other commands from pruning them.
  v1::GameSpec spec;
};

ReadyGame prepare(const fs::path& folder, const Installation& holm) {
  Mistakes mistakes;
  const GameFile file = read_game_file(folder, mistakes);
  const Composition composition = resolve(file, holm.shipped_packages, mistakes);
  mistakes.raise();

  ReadyGame game{.name = file.name,
                 .builds = build_packages(file, composition, holm, say),
                 .spec = spec_without_plugins(file, composition)};
  std::vector<v1::Type> types;
  for (const Build& build : game.builds) {
    if (!build.has_code()) continue;
    *game.spec.add_plugins() = build.plugin;
    types.insert(types.end(), build.declarations.types().begin(), build.declarations.types().end());
  }
  if (file.world) {
    auto text = TextFile::read(*file.world, folder, kLargestSceneFile, mistakes);
    mistakes.raise();
    *game.spec.mutable_scene() = read_scene(std::move(*text), types);
  }
  return game;
}

void apply(const RunOptions& options, v1::GameSpec& spec) {
  if (options.ticks) spec.set_ticks(*options.ticks);
  if (options.seconds) spec.set_ticks(std::llround(*options.seconds * spec.tick_rate()));
  spec.set_paced(!options.ticks);
  spec.set_seed(options.seed);
  spec.set_jobs(options.jobs);
  spec.set_return_world(options.dump.has_value());
}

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

}  // namespace

void build_game(const fs::path& game, bool json) {
  const ReadyGame ready = prepare(game, Installation::of_this_program());
  std::vector<std::string> entries;
  std::size_t built = 0;
  std::size_t current = 0;
  for (const Build& build : ready.builds) {
    if (build.has_code()) ++(build.is_new ? built : current);
    entries.push_back(absl::StrCat(
        "    ", json_string(build.package), ": {\"version\": ", json_string(build.version),
        ", \"folder\": ", build.has_code() ? json_string(build.stored.folder.string()) : "null",
        ", \"built\": ", build.is_new ? "true" : "false", "}"));
  }
  print(json ? absl::StrCat("{\n  \"name\": ", json_string(ready.name), ",\n  \"packages\": {\n",
                            absl::StrJoin(entries, ",\n"), "\n  }\n}\n")
             : absl::StrCat(ready.name, ": ", built, " built, ", current, " up to date\n"));
}

ExitStatus run_game(const fs::path& game, const RunOptions& options) {
  std::optional<OutputFile> dump;
  std::optional<OutputFile> report;
  if (options.dump) dump.emplace(*options.dump);
  if (options.report) report.emplace(*options.report);
  if (dump && report && dump->replaces(*report)) {
    say("--dump and --report name the same file; give each its own");
    return kWrongUsage;
  }
  const Installation holm = Installation::of_this_program();
  ReadyGame ready = prepare(game, holm);
  apply(options, ready.spec);

  SignalRelay signals;
  KernelProcess kernel(holm.kernel, ready.spec);
  ready.spec.clear_scene();
  kernel.watch(signals.descriptor(), [&] { signals.relay_to(kernel); });
  // It outlives the writing of the files, since `holm stop` waits for it to go.
  std::optional<RunRecord> record;
  if (const auto socket = kernel.wait_until_listening()) record.emplace(game, *socket);

  v1::Outcome outcome;
  const Exit exit = kernel.wait_until_ended(outcome);
  const bool ended_in_order = exit.ok() || exit.status == kRunSkipped;
  if (!ended_in_order && exit.status != kWrongInput) {
    say(signals.aborted() ? "ended at once; nothing was written"
                          : "the kernel ended with " + exit.describe());
  }
  if (!outcome.has_status()) return kWrongInput;

  bool written = !dump || try_write(*dump, write_scene(outcome.world(), Extent::kWhole));
  if (report && !try_write(*report, status_json(outcome.status()))) written = false;
  say(absl::StrCat(ready.name, " ended: ", status_summary(outcome.status())));
  return written && ended_in_order ? static_cast<ExitStatus>(exit.status) : kWrongInput;
}

}  // namespace holm::tools
