#include "kernel/game/game.hpp"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "kernel/game/kernel_events.hpp"
#include "kernel/transport/wire.hpp"
#include "kernel/world/hash.hpp"

namespace holm::kernel {
namespace {

using std::chrono::steady_clock;

constexpr std::uint64_t kTicksBetweenTrims = 64;
// A tool that has left this many events unread is taken to be gone.
constexpr std::uint64_t kMostEventsForTools = 1U << 20U;

}  // namespace

Game::Game(v1::GameSpec spec, Tooling tooling)
    : tooling_(std::move(tooling)),
      host_(spec, tooling_.service),
      instance_(std::move(spec), host_, [this] { return serve_while_held(); }),
      pacing_{.paused = instance_.spec.paused()} {
  host_.is_trying_builds = instance_.spec.declare_only();
}

absl::Status Game::start() {
  saver_.is_replaying = !spec().replay().empty();
  return launcher_.launch(tooling_.instrument);
}

void Game::end_replay() {
  replay_.reset();
  saver_.is_replaying = false;
}

std::vector<PostResult> Game::play(const v1::PlayedFrame& frame) {
  std::vector<PostResult> results;
  for (const v1::Post& post : frame.posts()) {
    // Only a post from a recording or a script has not been checked before.
    const absl::StatusOr<PostAction> action = posts_.read(post);
    results.push_back(action.ok() ? (*action)() : PostResult());
    if (!action.ok())
      host_.console.report_error(absl::InvalidArgumentError(
          absl::StrCat("a post at tick ", ticks(), " is invalid: ", action.status().message())));
  }
  run_systems(frame);
  instance_.world().sync_copies();
  if (const auto undone = swapper_.end_first_tick(frame, results)) {
    for (const v1::Post& post : *undone) posts_.apply(post);
    run_systems(frame);
    instance_.world().sync_copies();
  }
  swapper_.drop_proven();
  settings_.note_changes();
  scenes_.advance(frame, replay_.has_value());
  return results;
}

void Game::run_systems(const v1::PlayedFrame& frame) {
  if (frame.only_posts()) return;
  for (std::uint32_t i = 0; i < frame.ticks(); ++i) {
    if (!run_tick()) return;
  }
  instance_.state().frame_seconds =
      std::chrono::duration<double>(std::chrono::nanoseconds(frame.nanoseconds())).count();
  instance_.state().fraction = frame.fraction();
  instance_.state().paused = frame.paused();
  run(BoundPlan::Part::kFrame);
}

bool Game::run(BoundPlan::Part part) {
  for (std::set<std::string> done; !instance_.has_failed_to_start();) {
    if (instance_.plan().run(part, done)) return true;
    instance_.world().sync_copies();
    if (swapper_.has_failed_first_tick()) break;
    if (swapper_.fall_back()) done.clear();
  }
  return false;
}

void Game::tick() {
  run_tick();
  instance_.world().sync_copies();
}

bool Game::run_tick() {
  const Instant start = steady_clock::now();
  if (!run(BoundPlan::Part::kTick)) return false;
  instance_.trace.add("holm", "tick", start, steady_clock::now(), ticks(), "done");
  if (++instance_.state().tick % kTicksBetweenTrims == 0) {
    for (PluginSlot& slot : instance_.slots) slot.trim_outbox();
    instance_.world().trim();
    ecs::Feeds& feeds = instance_.world().feeds();
    feeds.close_if([&](const ecs::Cursor& cursor) {
      return feeds.unread(cursor).count > kMostEventsForTools && cursor.reader == kToolReader;
    });
  }
  return true;
}

void Game::wait(Instant deadline) {
  const bool was_asked = tooling_.serve();
  was_held_ |= instance_.awaits_guest();
  if (swapper_.advance() || was_asked || host_.is_stopping) deadline = Instant();
  deadline =
      std::min({deadline, swapper_.next_deadline(), instance_.runner().preparer().launch_spare()});
  switch_to_guests();
  instance_.runner().attempts().poll(std::min(deadline, instance_.exiting.poll()));
  switch_to_guests();
  instance_.runner().preparer().prepare_restarted();
  tooling_.serve();
}

void Game::switch_to_guests() {
  for (PluginSlot& slot : instance_.slots) {
    if (!slot.plugin->has_waiting_guest()) continue;
    instance_.plan().run_save_hook(slot).IgnoreError();
    for (BoundSystem* system : slot.systems) system->skips_in_a_row = 0;
    slot.plugin->switch_to_guest();
  }
}

bool Game::serve_while_held() {
  was_held_ = is_held_ = true;
  tooling_.serve_urgent();
  is_held_ = false;
  return host_.is_stopping;
}

bool Game::was_held(std::chrono::nanoseconds elapsed) {
  return std::exchange(was_held_, false) ||
         (elapsed > Deadline::kTimeBetweenChecks / 2 &&
          std::ranges::any_of(instance_.slots,
                              [](const PluginSlot& slot) { return slot.plugin->is_debugged(); }));
}

absl::Status Game::load(const v1::Post::Load& post) {
  absl::Status status = loader_.load(post, replay_.has_value());
  if (status.ok()) {
    scenes_.waiting.reset();
    // What paused the game, such as a menu, has gone with the world.
    if (std::exchange(pacing_.paused_itself, false)) pacing_.paused = false;
    pacing_.owed_ticks = 0;
  } else {
    host_.console.report(absl::StrCat(status.message(), "; the game goes on"));
  }
  was_held_ = true;
  posts_.apply(outcome_event("holm.LoadOutcome", post.path(), status));
  return status;
}

absl::Status Game::change_scene(const v1::Post::ChangeScene& post) {
  settings_.note_changes();
  absl::Status status = scenes_.apply(post);
  settings_.apply();
  was_held_ |= post.delay() == 0;
  return status;
}

void Game::reset(std::uint64_t seed) {
  settings_.note_changes();
  scenes_.waiting.reset();
  instance_.world().clear();
  instance_.state().tick = 0;
  instance_.state().seed = seed;
  host_.console.report_error(instance_.config->scene.add_to(instance_.world()));
  settings_.apply();
  swapper_.forget_world();
  instance_.plan().reset();
  instance_.start_world();
}

v1::Outcome Game::finish() {
  v1::Outcome outcome;
  if (instance_.has_world()) {
    if (!instance_.spec.save().empty())
      saver_.save(
          instance_.spec.save(),
          [this](const auto& result) { host_.console.report_error(result.status()); }, /*label=*/"",
          /*is_last=*/true);
    for (auto slot = instance_.slots.rbegin(); slot != instance_.slots.rend(); ++slot) {
      if (!slot->plugin->awaits_guest()) instance_.plan().run_hooks(*slot, ecs::Trigger::kDispose);
    }
    *outcome.mutable_status() = status();
    if (instance_.spec.return_world())
      *outcome.mutable_world() = to_wire(ecs::select(instance_.world(), {}));
    host_.console.report_error(instance_.trace.close());
    saver_.wait();
    settings_.close();
  } else if (instance_.spec.declare_only()) {
    for (const PluginSlot& slot : instance_.slots) {
      v1::Declarations& declarations = *outcome.add_declarations();
      declarations.set_package(slot.plugin->name());
      declarations.set_language(slot.plugin->hello()->language());
      *declarations.mutable_types() = slot.plugin->hello()->types();
      *declarations.mutable_systems() = slot.plugin->declared()->systems();
    }
  } else {
    *outcome.mutable_plan() = instance_.config->report;
  }
  return outcome;
}

v1::GameStatus Game::status(bool with_hash) {
  v1::GameStatus status;
  for (const PluginSlot& slot : slots()) *status.add_plugins() = slot.status();
  status.set_paused(pacing_.paused);
  status.set_time_scale(pacing_.time_scale);
  if (!instance_.has_world()) return status;
  status.set_tick(ticks());
  if (with_hash && !is_held_) status.set_hash(ecs::world_hash(instance_.world()));
  status.set_entities(instance_.world().index().living());
  status.set_dropped_commands(instance_.world().dropped().total());
  status.set_lost_events(instance_.runner().policy().losses.events);
  status.set_dropped_seconds(std::chrono::duration<double>(instance_.clock.dropped()).count());
  return status;
}

bool Game::has_given_up() {
  return instance_.has_world() && instance_.runner().policy().losses.has_given_up;
}

bool Game::has_errors() {
  return host_.console.has_errors() ||
         (instance_.has_world() && instance_.runner().attempts().has_findings());
}

}  // namespace holm::kernel
