// A game's frames, saves and end. game_start.cpp has its beginning, game_control.cpp its answers to
// tools, and game_swap.cpp its swaps.
#include "kernel/runtime/game.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/host/wire.hpp"
#include "kernel/world/hash.hpp"

namespace holm::kernel {
namespace {

using std::chrono::steady_clock;

constexpr std::uint64_t kTicksBetweenTrims = 64;
// A tool that has left this many events unread is taken to be gone.
constexpr std::uint64_t kMostEventsForTools = 1U << 20U;

}  // namespace

Game::Game(v1::GameSpec spec)
    : spec_(std::move(spec)),
      clock_(tick_rate_of(spec_)),
      host_(spec_, &control_.service()),
      direction_{.paused = spec_.paused()} {
  host_.is_trying_builds = spec_.declare_only();
}

Game::~Game() {
  control_.close();
  saves_.wait();
  direction_ = {};
  swaps_.clear();
  trial_.reset();
  for (Seat& seat : seats_) departures_.add(std::move(seat.plugin));
  departures_.see_off(host_.server);
}

std::vector<PostResult> Game::play(const v1::PlayedFrame& frame) {
  std::vector<PostResult> results;
  for (const v1::Post& post : frame.posts()) {
    // Only a post from a recording or a script has not been checked before.
    const absl::StatusOr<PostAction> action = read(post);
    results.push_back(action.ok() ? (*action)() : PostResult());
    if (!action.ok())
      complain(absl::InvalidArgumentError(
          absl::StrCat("a post at tick ", ticks(), " is invalid: ", action.status().message())));
  }
  run_systems(frame);
  if (trial_) judge_trial(frame, results);
  if (!fallbacks_.empty()) {
    fallbacks_.settle(seats_);
    note_trials();
  }
  return results;
}

void Game::run_systems(const v1::PlayedFrame& frame) {
  for (std::uint32_t i = 0; i < frame.ticks(); ++i) {
    if (!tick()) return;
  }
  state_->frame_seconds =
      std::chrono::duration<double>(std::chrono::nanoseconds(frame.nanoseconds())).count();
  state_->fraction = frame.fraction();
  state_->paused = frame.paused();
  run(BoundPlan::Part::kFrame);
}

bool Game::run(BoundPlan::Part part) {
  for (std::set<std::string> done; !has_failed_to_start_;) {
    if (plan_->run(part, done)) return true;
    if (trial_ && !verdict().ok()) break;
    if (fall_back()) done.clear();
  }
  return false;
}

bool Game::tick() {
  const Instant start = steady_clock::now();
  if (!run(BoundPlan::Part::kTick)) return false;
  trace_.add("holm", "tick", start, ticks(), "done");
  if (++state_->tick % kTicksBetweenTrims == 0) {
    for (Seat& seat : seats_) seat.trim_outbox();
    state_->world.trim();
    ecs::Feeds& feeds = state_->world.feeds();
    feeds.close_if([&](const ecs::Cursor& cursor) {
      return feeds.unread(cursor).count > kMostEventsForTools && cursor.reader == kToolReader;
    });
  }
  return true;
}

void Game::wait(Instant deadline) {
  const bool was_asked = control_.serve();
  was_held_ |= awaits_guest();
  if (advance_audition() || was_asked || stopping_) deadline = Instant();
  if (audition_) deadline = std::min(deadline, audition_->next_deadline());
  admit_visitors();
  runner_->tend(std::min(deadline, departures_.tend()));
  admit_visitors();
  runner_->prepare_restarted();
  control_.serve();
}

void Game::admit_visitors() {
  for (Seat& seat : seats_) {
    if (!seat.plugin->has_visitor()) continue;
    plan_->run_save_hook(seat).IgnoreError();
    for (BoundSystem* system : seat.systems) system->skips_in_a_row = 0;
    seat.plugin->admit_visitor();
  }
}

bool Game::awaits_guest() const {
  return std::ranges::any_of(seats_, [](const Seat& seat) { return seat.plugin->awaits_guest(); });
}

bool Game::was_held(std::chrono::nanoseconds elapsed) {
  return std::exchange(was_held_, false) ||
         (elapsed > Plugin::kTimeBetweenLooks / 2 &&
          std::ranges::any_of(seats_, [](const Seat& seat) { return seat.plugin->is_debugged(); }));
}

absl::StatusOr<PostAction> Game::read(const v1::Post& post) {
  return read_post(post, *state_, *plan_, [this](std::uint64_t seed) {
    reset(seed);
    return !has_failed_to_start_;
  });
}

void Game::reset(std::uint64_t seed) {
  state_->world.clear();
  state_->tick = 0;
  state_->seed = seed;
  complain(lineup_->scene.add_to(state_->world));
  fallbacks_.forget_world();
  note_trials();
  plan_->reset();
  start_world();
}

void Game::start_world() {
  const absl::Status status = plan_->run_start_hooks();
  // An earlier build gets its turn at them.
  if (status.ok() || plan_->has_failed_trial()) return;
  has_failed_to_start_ = true;
  complain(absl::AbortedError(absl::StrCat("the game cannot start again: ", status.message())));
  request_stop();
}

v1::Save Game::history() const {
  v1::Save save;
  plan_->save_to(save);
  save.set_tick(ticks());
  save.set_seed(state_->seed);
  save.set_phase(clock_.phase());
  return save;
}

void Game::save(const std::string& path, const Reply<v1::TimeReply>& reply, bool is_last) {
  // A tool names the file by where things are now, and the spec by where they were.
  const std::string file = is_last ? resolve(path) : host_.folder.resolve(path);
  saves_.wait();
  announce_save(false);
  absl::Status status;
  if (has_failed_to_start_) status = absl::AbortedError("its start has failed");
  for (Seat& seat : seats_) {
    if (status.ok()) status = plan_->run_save_hook(seat);
  }
  if (!status.ok()) {
    return saves_.fail(path,
                       absl::AbortedError(absl::StrCat("the game is not saved, and ", file,
                                                       " is as it was: ", status.message())),
                       reply);
  }

  v1::Save save = history();
  for (const Direction::Posted& posted : direction_.posted) {
    if (posted.is_from_run) save.mutable_posts()->MergeFrom(posted.request.posts());
  }
  if (!is_last && world().feeds().has_readers(ecs::kSaveOutcome))
    *save.add_posts() = save_outcome(path, status);
  try {
    ecs::Snapshot snapshot = ecs::take_snapshot(state_->world);
    std::erase_if(snapshot.cursors,
                  [](const auto& cursor) { return cursor.reader == kToolReader; });
    *save.mutable_world() = to_wire(std::move(snapshot));
  } catch (const std::bad_alloc&) {
    return saves_.fail(
        path,
        absl::ResourceExhaustedError("cannot write " + file +
                                     ": there is not enough memory for a copy of the world"),
        reply);
  }
  saves_.write(path, file, std::move(save), reply);
}

void Game::announce_save(bool waits) {
  // A post would bring a paused game a frame, and a recording has the outcomes of its own time.
  const bool is_heard = world().feeds().has_readers(ecs::kSaveOutcome) && !replay_;
  if (waits && is_heard) saves_.wait();
  for (v1::Post& outcome : saves_.take_outcomes()) {
    if (is_heard) post_for_run(std::move(outcome));
  }
}

void Game::post_for_run(v1::Post post) {
  if (const absl::Status status = check(post); !status.ok())
    return runner_->report_once(absl::StrCat("a post is invalid: ", status.message()));
  Direction::Posted& posted =
      direction_.posted.emplace_back(Direction::Posted{{}, [](const auto&) {}, true});
  *posted.request.add_posts() = std::move(post);
}

v1::Outcome Game::finish() {
  v1::Outcome outcome;
  if (has_world()) {
    if (!spec_.save().empty())
      save(
          spec_.save(), [this](const auto& result) { complain(result.status()); },
          /*is_last=*/true);
    for (auto seat = seats_.rbegin(); seat != seats_.rend(); ++seat) {
      if (!seat->plugin->awaits_guest()) plan_->run_hooks(*seat, ecs::Trigger::kDispose);
    }
    *outcome.mutable_status() = status();
    if (spec_.return_world()) *outcome.mutable_world() = to_wire(ecs::select(world(), {}));
    complain(trace_.close());
    saves_.wait();
  } else if (spec_.declare_only()) {
    for (const Seat& seat : seats_) {
      v1::Declarations& declarations = *outcome.add_declarations();
      declarations.set_package(seat.plugin->name());
      declarations.set_language(seat.plugin->hello()->language());
      *declarations.mutable_types() = seat.plugin->hello()->types();
      *declarations.mutable_systems() = seat.plugin->declared()->systems();
    }
  } else {
    *outcome.mutable_plan() = lineup_->report;
  }
  return outcome;
}

void Game::complain(const absl::Status& status) {
  if (status.ok()) return;
  complained_ = true;
  host_.console.report(std::string(status.message()));
}

Builds Game::builds() const {
  Builds builds;
  for (const Seat& seat : seats_) builds[seat.plugin->name()] = digest_of(seat.plugin->spec());
  return builds;
}

v1::RecordingHeader Game::recording_header() {
  v1::RecordingHeader header;
  header.set_seed(state_->seed);
  header.set_tick_rate(clock_.rate());
  header.set_tick(ticks());
  header.set_hash(ecs::world_hash(world()));
  for (const auto& [package, digest] : builds()) (*header.mutable_builds())[package] = digest;
  for (const auto& [name, id] : world().registry().by_name()) {
    const ecs::Type& type = world().registry().type(id);
    if (type.role != ecs::Role::kOptions) *header.add_types() = to_wire(type);
  }
  return header;
}

Seat* Game::backend() {
  const auto found = std::ranges::find_if(
      seats_, [](const Seat& seat) { return seat.plugin->declared()->backend(); });
  return spec_.headless() || found == seats_.end() ? nullptr : &*found;
}

}  // namespace holm::kernel
