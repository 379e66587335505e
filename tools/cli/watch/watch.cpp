// `holm watch`. Each round makes the game's spec anew, as `holm run` would, and hands the whole of
// it to the kernel. The builder knows what is stale, and the kernel what differs.
#include <algorithm>
#include <deque>

#include "tools/building/standby_pool.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/install_text.hpp"
#include "tools/cli/run/network_role.hpp"
#include "tools/cli/watch/watch_report.hpp"
#include "tools/live/control_client.hpp"
#include "tools/live/run_record.hpp"
#include "tools/os/open_folder.hpp"
#include "tools/watch/file_watcher.hpp"
#include "tools/watch/live_scenes.hpp"

namespace holm::tools {
namespace {

// So that undoing a change needs no compiler.
constexpr std::size_t kBuildsKept = 3;
// Files that never stop changing must not keep every result from the user.
constexpr int kMostSuperseded = 2;

class Watch {
 public:
  Watch(const Target& target, const WatchOptions& options)
      : target_(target),
        locking_(locking(options.locked)),
        report_(options.json),
        watched_(target.game),
        files_(watched_) {}

  void run() {
    if (target_.pid != 0) own_run_ = RunningGame::find(target_.game, target_.pid);
    for (bool is_first = true; is_first || wait(); is_first = false) {
      target_.game = folder_.path();
      if (superseded_ == 0) report_.begin();
      round();
      // Only now, so that their start does not slow the swap's.
      standbys_.prepare();
      if (superseded_ == 0 && !std::exchange(has_announced_, true)) say("Watching for changes");
    }
  }

 private:
  // False once there is nothing to watch for.
  bool wait() {
    bool has_ended = false;
    int polls_without_builds = 0;
    files_.wait([&] {
      has_ended = own_run_ && own_run_->ends_within({});
      std::error_code ignored;
      const auto is_gone = [&](const fs::path& build) { return !fs::exists(build, ignored); };
      // A plugin that crashes needs its build. The second look lets the deleting finish first.
      if (std::ranges::any_of(in_use_, is_gone)) ++polls_without_builds;
      return !has_ended && polls_without_builds < 2;
    });
    in_use_.clear();
    return !has_ended;
  }

  // Its own run is known even while the record of that is deleted.
  [[nodiscard]] std::map<int, RunningGame> runs() const {
    if (!own_run_) return RunningGame::all(target_.game);
    std::map<int, RunningGame> only;
    only[own_run_->pid] = {own_run_->pid, own_run_->socket, {}};
    return only;
  }

  void round() {
    std::optional<ReadyGame> game;
    std::string failure;
    try {
      game = build();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    // What was built, or failed, is out of date already.
    if (files_.follow(watched_) && ++superseded_ <= kMostSuperseded) return;
    superseded_ = 0;

    const std::map<int, RunningGame> running = runs();
    if (!game) return report_.failed(failure, !running.empty());
    if (running.empty()) report_.built();
    for (const auto& [pid, run] : running) swap(*game, run);
    standbys_.expect(game->builds);
    keep(std::move(game->builds));
  }

  // A run that serves or has joined keeps its `net`. In any other, that plugin does nothing.
  [[nodiscard]] std::vector<std::string> borrowed() const {
    for (const auto& [pid, run] : runs()) {
      if (is_networked(run)) return {kNetPackage};
    }
    return {};
  }

  ReadyGame build() {
    ErrorList errors;
    InstalledGame installed =
        install_game(target_.game, holm_, say, locking_, errors, &standbys_, borrowed());
    if (errors.count() == 0) {
      watched_ = WatchedFiles(installed);
    } else {
      watched_.add(WatchedFiles(installed));
    }
    ReadyGame game = specify_game(std::move(installed), errors);
    errors.raise();
    for (const std::string& warning : scenes_.refresh(game)) say("warning: " + warning);
    return game;
  }

  void swap(const ReadyGame& game, const RunningGame& run) {
    v1::SwapRequest request;
    *request.mutable_game() = game.spec;
    scenes_.add_to(*request.mutable_game(), run.pid);
    try {
      const v1::SwapReply reply = ControlClient(run.socket).call(request);
      scenes_.note_accepted(run.pid);
      report_.accepted(run.pid, reply);
    } catch (const GameEnded&) {
      report_.built();
    } catch (const Error& error) {
      report_.refused(run.pid, error.what());
    }
  }

  void keep(std::vector<Build> builds) {
    for (Build& build : builds) {
      for (StoredBuild* stored : {&build.stored, &build.library}) {
        if (stored->folder.empty()) continue;
        in_use_.push_back(stored->folder);
        std::deque<StoredBuild>& kept = kept_[stored->folder.parent_path()];
        std::erase_if(kept, [&](const StoredBuild& old) { return old.folder == stored->folder; });
        kept.push_back(std::move(*stored));
        if (kept.size() > kBuildsKept) kept.pop_front();
      }
    }
  }

  Target target_;
  const OpenFolder folder_{target_.game};
  const Locking locking_;
  const Installation holm_ = Installation::of_this_program();
  WatchReport report_;
  WatchedFiles watched_;
  FileWatcher files_;
  LiveScenes scenes_;
  StandbyPool standbys_;
  std::optional<RunningGame> own_run_;
  std::map<fs::path, std::deque<StoredBuild>> kept_;  ///< The latest of each package, last.
  std::vector<fs::path> in_use_;                      ///< The builds of the last round.
  int superseded_ = 0;                                ///< Rounds in a row.
  bool has_announced_ = false;
};

}  // namespace

void watch_game(const Target& target, const WatchOptions& options) { Watch(target, options).run(); }

}  // namespace holm::tools
