// One game, from its spec to its outcome. One thread drives it: start(), then play() and wait() as
// the frame loop sees fit, then finish().
#pragma once

#include <atomic>
#include <deque>
#include <optional>
#include <vector>

#include "holm/v1/game.pb.h"
#include "kernel/control/control.hpp"
#include "kernel/files/recording.hpp"
#include "kernel/host/departures.hpp"
#include "kernel/runtime/bound_plan.hpp"
#include "kernel/runtime/fallbacks.hpp"
#include "kernel/runtime/posts.hpp"
#include "kernel/runtime/recorded_builds.hpp"
#include "kernel/runtime/save_writer.hpp"
#include "kernel/runtime/trial.hpp"
#include "kernel/schedule/clock.hpp"

namespace holm::kernel {

/// What tools and runs have asked of the coming frames.
struct Direction {
  struct Posted {
    v1::PostRequest request;
    Reply<v1::PostReply> reply;
    /// It is part of what a run did, and so belongs in a save.
    bool is_from_run = false;
  };
  struct Steps {
    std::uint64_t ticks;
    Reply<v1::TimeReply> reply;
  };

  bool paused = false;
  /// A run paused it, not a tool. It needs frames to be able to go on by itself.
  bool paused_itself = false;
  double time_scale = 1;
  std::vector<Posted> posted;
  std::deque<Steps> steps;
};

class Game final : public Controlled {
 public:
  /// Listens, and starts nothing yet.
  explicit Game(v1::GameSpec spec);
  /// Tells the plugins to exit, and kills those that do not.
  ~Game() override;

  /// Starts the plugins, makes the plan, spawns the scene or loads the save, and runs the hooks. An
  /// error has one fault on each line; it is kCancelled if a stop was requested first.
  absl::Status start();

  /// Applies the posts, runs the ticks and then the frame systems. Returns what became of each
  /// post.
  std::vector<PostResult> play(const v1::PlayedFrame& frame);
  /// One tick, outside any frame. False if it was left unfinished for take_back().
  bool tick();

  /// Between frames: answers control requests and looks after the plugins. Returns when something
  /// has happened, or at `deadline`.
  void wait(Instant deadline);
  /// Between frames: lets a swap that is ready take over. That may end any seat.
  void tend_swaps();

  [[nodiscard]] absl::Status check(const v1::Post& post) { return read(post).status(); }

  /// Holds the game up only to copy the world, and to wait for any save that is still being
  /// written. `reply` is called from another thread.
  void save(const std::string& path, const Reply<v1::TimeReply>& reply, bool is_last = false);

  /// Posts the outcome of the last save, if that is there. If `waits`, it will be.
  void announce_save(bool waits);
  /// For the next frame.
  void post_for_run(v1::Post post);
  /// Saves if the spec says so, and runs the dispose hooks.
  [[nodiscard]] v1::Outcome finish();

  /// Reports something that makes the kernel's exit status 1.
  void complain(const absl::Status& status);

  v1::GameStatus status(bool with_hash = true);
  [[nodiscard]] const v1::GameSpec& spec() const { return spec_; }
  [[nodiscard]] const std::string& socket() const { return host_.server.socket(); }
  /// A path from the spec or from a request, as the kernel opens it.
  [[nodiscard]] std::string resolve(const std::string& path) {
    return host_.folder.resolve(host_.folder.follow(path));
  }
  [[nodiscard]] std::uint64_t ticks() const { return state_->tick; }
  /// False if the spec asks only for declarations or the plan.
  [[nodiscard]] bool has_world() const { return state_.has_value(); }
  [[nodiscard]] bool is_stopping() const { return stopping_; }
  /// Whether a run was skipped, or a plugin quarantined.
  [[nodiscard]] bool has_given_up() const { return runner_ && runner_->record.has_given_up; }
  [[nodiscard]] bool has_complained() const {
    return complained_ || (runner_ && runner_->has_findings());
  }
  [[nodiscard]] const ecs::World& world() const { return state_->world; }
  [[nodiscard]] v1::RecordingHeader recording_header();
  /// The plugin that frames come from; null if they come from the kernel's clock.
  [[nodiscard]] Seat* backend();
  /// As in RecordingHeader.
  [[nodiscard]] Builds builds() const;
  /// Changes whenever the seats do.
  [[nodiscard]] std::uint64_t lineups() const { return lineups_; }
  /// Whether a swap has given any type another layout.
  [[nodiscard]] bool has_changed_layouts() const { return has_changed_layouts_; }
  /// Whether an external plugin lacks a process.
  [[nodiscard]] bool awaits_guest() const;
  /// Whether a debugger, or the want of a guest, may be why the last frame took `elapsed`.
  bool was_held(std::chrono::nanoseconds elapsed);
  Runner& runner() { return *runner_; }
  std::vector<v1::Steering> take_steering() { return std::exchange(state_->steering, {}); }
  ecs::Clock& clock() { return clock_; }
  Console& console() { return host_.console; }
  Direction& direction() { return direction_; }
  /// The recording that is playing, if one is.
  std::optional<Replay>& replay() { return replay_; }

  // These are in game_control.cpp, but for the swap.
  void answer(const v1::StatusRequest& request, const Reply<v1::GameStatus>& reply) override;
  void answer(const v1::QueryRequest& request, const Reply<v1::Snapshot>& reply) override;
  void answer(const v1::RestartRequest& request, const Reply<v1::RestartReply>& reply) override;
  void answer(const v1::DescribeRequest& request, const Reply<v1::Description>& reply) override;
  void answer(const v1::PostRequest& request, const Reply<v1::PostReply>& reply) override;
  void answer(const v1::PaceRequest& request, const Reply<v1::TimeReply>& reply) override;
  void answer(const v1::StepRequest& request, const Reply<v1::TimeReply>& reply) override;
  void answer(const v1::SaveRequest& request, const Reply<v1::TimeReply>& reply) override;
  void answer(const v1::SwapRequest& request, const Reply<v1::SwapReply>& reply) override;
  void answer(const v1::InviteRequest& request, const Reply<v1::Invitation>& reply) override;
  void answer(const v1::BrowseRequest& request, const Reply<v1::Page>& reply) override;
  void answer(const v1::LogRequest& request, const Reply<v1::LogReply>& reply) override;
  void request_stop() override;
  void wake() override { host_.server.wake(); }

 private:
  struct WantedSwap {
    v1::GameSpec game;
    std::size_t digest;
    Reply<v1::SwapReply> reply;
  };

  // These are in game_start.cpp.
  absl::Status open_files(std::optional<v1::Save>& save);
  [[nodiscard]] absl::Status cannot_load(const absl::Status& status);
  absl::Status launch();
  absl::Status await_audition();
  absl::Status begin_world(ecs::Registry registry, std::optional<v1::Save> save);
  /// Binds the lineup to the seats and the world, which have its plugins and its types.
  void install(Lineup lineup, const v1::Save& history);
  void report_undeclared_types(bool also_of_absent_packages);
  absl::Status check_replay();

  // These are in game_swap.cpp.
  /// Whether a swap is ready to take over.
  bool advance_audition();
  absl::Status take_over(const WantedSwap& swap);
  /// Whether the audition takes its place.
  [[nodiscard]] bool retires(const Seat& seat) const;
  void exchange_seats(Trial& trial);
  static void admit(Seat& seat, Trial& trial);
  void turn_away_posts(const ecs::TypeSet& changed);
  /// Why the swap on trial has failed, if it has.
  [[nodiscard]] absl::Status verdict() const;
  void judge_trial(const v1::PlayedFrame& frame, const std::vector<PostResult>& results);
  void announce_swap();
  void confirm_swap();
  void take_back();
  void restore(ecs::Snapshot world, const v1::Save& history);

  // These are in game_fallback.cpp.
  void note_trials();
  /// For a build that has failed its trial after its first tick. Returns whether the world has
  /// gone back too.
  bool fall_back();
  absl::Status return_to(Fallback& fallback);

  // These are in game_control.cpp.
  bool serve_while_held();
  absl::StatusOr<Seat*> seat_named(const std::string& plugin);
  Seats& known_seats() { return has_world() || !audition_ ? seats_ : audition_->newcomers; }

  void run_systems(const v1::PlayedFrame& frame);
  /// False if it was left unfinished.
  bool run(BoundPlan::Part part);
  /// Runs the start hooks that are due, and ends the game if one fails.
  void start_world();
  void admit_visitors();
  /// All of a save but the world.
  [[nodiscard]] v1::Save history() const;
  absl::StatusOr<PostAction> read(const v1::Post& post);
  void reset(std::uint64_t seed);

  v1::GameSpec spec_;
  ecs::Clock clock_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> complained_ = false;
  Control control_{*this};
  Host host_;
  Trace trace_;
  std::optional<Replay> replay_;
  std::optional<GameState> state_;
  Seats seats_;
  std::optional<Runner> runner_;
  std::optional<BoundPlan> plan_;
  std::optional<Lineup> lineup_;
  std::uint64_t lineups_ = 0;
  bool has_changed_layouts_ = false;
  bool has_failed_to_start_ = false;
  bool is_held_ = false;
  bool was_held_ = false;
  std::optional<Audition> audition_;
  Fallbacks fallbacks_;
  Departures departures_;
  // These hold replies, which must be given or dropped before the server can shut down.
  Direction direction_;
  std::deque<WantedSwap> swaps_;
  std::optional<Trial> trial_;
  SaveWriter saves_{[this] { wake(); }};
};

}  // namespace holm::kernel
