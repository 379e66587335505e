// A game's frames, saves and end. game_start.cpp has its beginning, game_control.cpp its answers to
// tools.
#include "kernel/runtime/game.hpp"

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "kernel/files/save_file.hpp"
#include "kernel/host/wire.hpp"
#include "kernel/world/hash.hpp"

namespace holm::kernel {
namespace {

using std::chrono::steady_clock;

constexpr std::uint32_t kDefaultTickRate = 60;
constexpr double kDefaultDeadline = 2;
constexpr double kDefaultStartup = 10;
constexpr std::chrono::seconds kTimeToExit{2};
constexpr std::uint64_t kTicksBetweenTrims = 64;

std::chrono::nanoseconds duration_or(double seconds, double otherwise) {
  constexpr double kYear = 365.0 * 24 * 3600;
  return std::chrono::round<std::chrono::nanoseconds>(
      std::chrono::duration<double>(seconds > 0 ? std::min(seconds, kYear) : otherwise));
}

}  // namespace

Game::Game(v1::GameSpec spec)
    : spec_(std::move(spec)),
      clock_(spec_.tick_rate() == 0 ? kDefaultTickRate : spec_.tick_rate()),
      host_({duration_or(spec_.faults().deadline_seconds(), kDefaultDeadline),
             duration_or(spec_.faults().startup_seconds(), kDefaultStartup)},
            control_.service()),
      direction_{.paused = spec_.paused()} {}

Game::~Game() {
  control_.close();
  direction_ = {};
  for (Seat& seat : seats_) seat.plugin->dismiss();
  const Instant deadline = steady_clock::now() + kTimeToExit;
  while (steady_clock::now() < deadline && std::ranges::any_of(seats_, [](const Seat& seat) {
           return seat.plugin->has_live_process();
         })) {
    host_.server.poll(deadline);
  }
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
  for (std::uint32_t i = 0; i < frame.ticks(); ++i) tick();

  state_->frame_seconds =
      std::chrono::duration<double>(std::chrono::nanoseconds(frame.nanoseconds())).count();
  state_->fraction = frame.fraction();
  state_->paused = frame.paused();
  plan_->run_frame();
  return results;
}

void Game::tick() {
  const Instant start = steady_clock::now();
  plan_->run_tick();
  trace_.add("holm", "tick", start, ticks(), "done");
  if (++state_->tick % kTicksBetweenTrims == 0) {
    for (Seat& seat : seats_) seat.trim_outbox();
  }
}

void Game::wait(Instant deadline) {
  const bool was_asked = control_.serve();
  runner_->tend(was_asked || stopping_ ? Instant() : deadline);
  runner_->prepare_restarted();
  control_.serve();
}

absl::StatusOr<PostAction> Game::read(const v1::Post& post) {
  return read_post(post, *state_, *plan_, [this](std::uint64_t seed) { reset(seed); });
}

void Game::reset(std::uint64_t seed) {
  state_->world.clear();
  state_->tick = 0;
  state_->seed = seed;
  complain(scene_->add_to(state_->world));
  plan_->reset();
  plan_->run_start_hooks();
}

void Game::save(const std::string& path, const Reply<v1::TimeReply>& reply) {
  saving_ = {};
  v1::Save save;
  plan_->save_to(save);
  *save.mutable_world() = to_wire(ecs::take_snapshot(state_->world));
  save.set_tick(ticks());
  save.set_seed(state_->seed);
  save.set_phase(clock_.phase());
  saving_ = std::async(std::launch::async,
                       [path = resolve(path), save = std::move(save), reply]() mutable {
                         v1::TimeReply time;
                         time.set_tick(save.tick());
                         const absl::Status status = write_save(path, std::move(save));
                         reply(status.ok() ? absl::StatusOr<v1::TimeReply>(time) : status);
                       });
}

v1::Outcome Game::finish() {
  v1::Outcome outcome;
  if (has_world()) {
    if (!spec_.save().empty())
      save(spec_.save(), [this](const auto& result) { complain(result.status()); });
    for (auto seat = seats_.rbegin(); seat != seats_.rend(); ++seat)
      plan_->run_hooks(*seat, ecs::Trigger::kDispose);
    *outcome.mutable_status() = status();
    if (spec_.return_world()) *outcome.mutable_world() = to_wire(ecs::select(world(), {}));
    complain(trace_.close());
    saving_ = {};
  } else if (spec_.declare_only()) {
    for (const Seat& seat : seats_) {
      v1::Declarations& declarations = *outcome.add_declarations();
      declarations.set_package(seat.plugin->name());
      declarations.set_language(seat.plugin->hello()->language());
      *declarations.mutable_types() = seat.plugin->hello()->types();
      *declarations.mutable_systems() = seat.plugin->declared()->systems();
    }
  } else {
    *outcome.mutable_plan() = plan_report_;
  }
  return outcome;
}

void Game::complain(const absl::Status& status) {
  if (status.ok()) return;
  complained_ = true;
  host_.console.report(std::string(status.message()));
}

std::string Game::resolve(const std::string& path) const {
  return std::filesystem::path(spec_.directory()) / path;
}

v1::RecordingHeader Game::recording_header() {
  v1::RecordingHeader header;
  header.set_seed(state_->seed);
  header.set_tick_rate(clock_.rate());
  header.set_tick(ticks());
  header.set_hash(ecs::world_hash(world()));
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
