// From a spec to a game that is ready for its first frame.
#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "kernel/files/save_file.hpp"
#include "kernel/host/wire.hpp"
#include "kernel/runtime/declarations.hpp"
#include "kernel/runtime/game.hpp"
#include "kernel/runtime/plan_report.hpp"
#include "kernel/world/hash.hpp"

namespace holm::kernel {
namespace {

absl::Status cannot_start_without(const Plugin& plugin) {
  return absl::AbortedError("the game cannot start without " + plugin.name());
}

absl::Status with_subject(const std::string& subject, const absl::Status& status) {
  return status.ok() ? status
                     : absl::Status(status.code(), absl::StrCat(subject, ": ", status.message()));
}

}  // namespace

absl::Status Game::start() {
  std::optional<v1::Save> save;
  if (absl::Status status = open_files(save); !status.ok()) return status;
  absl::StatusOr<ecs::Registry> registry =
      greet_plugins(save ? save->world() : v1::Snapshot::default_instance());
  if (!registry.ok()) return registry.status();
  const absl::StatusOr<std::vector<ecs::System>> systems = gather_systems(seats_, *registry);
  if (!systems.ok() || spec_.declare_only()) return systems.status();

  const absl::StatusOr<ecs::Plan> plan = ecs::make_plan(*systems, plan_rules(spec_, clock_.rate()));
  if (!plan.ok()) return plan.status();
  plan_report_ = report_plan(*plan, seats_, *registry, clock_.rate());
  if (spec_.plan_only()) return absl::OkStatus();

  state_.emplace(*std::move(registry), spec_.verify() || !spec_.faults().no_rollback(),
                 clock_.rate());
  if (absl::Status status = compile_scenes(); !status.ok()) return status;
  if (absl::Status status = begin_world(*plan, std::move(save)); !status.ok()) return status;
  return check_replay();
}

absl::Status Game::open_files(std::optional<v1::Save>& save) {
  if (!spec_.load().empty()) {
    absl::StatusOr<v1::Save> loaded = read_save(resolve(spec_.load()));
    if (!loaded.ok()) return loaded.status();
    save = *std::move(loaded);
  }
  if (!spec_.replay().empty()) {
    absl::StatusOr<Replay> replay = Replay::open(resolve(spec_.replay()));
    if (!replay.ok()) return replay.status();
    replay_ = *std::move(replay);
  }
  return spec_.trace().empty() ? absl::OkStatus() : trace_.open(resolve(spec_.trace()));
}

template <typename Condition>
absl::Status Game::await_plugins(const Condition& is_far_enough) {
  while (!stopping_) {
    Instant deadline = Instant::max();
    bool all_there = true;
    for (Seat& seat : seats_) {
      Plugin& plugin = *seat.plugin;
      const Plugin::Event event = plugin.poll(std::chrono::steady_clock::now());
      if (std::holds_alternative<const v1::FromPlugin*>(event)) plugin.fail("spoke out of turn");
      if (seat.is_quarantined()) return cannot_start_without(plugin);
      deadline = std::min(deadline, plugin.next_deadline());
      all_there &= is_far_enough(plugin);
    }
    if (all_there) return absl::OkStatus();
    host_.server.poll(deadline);
  }
  return absl::CancelledError("stopped before the game began");
}

absl::StatusOr<ecs::Registry> Game::greet_plugins(const v1::Snapshot& saved) {
  for (const v1::PluginSpec& plugin : spec_.plugins()) {
    if (!ecs::is_package_name(plugin.name()))
      return absl::InvalidArgumentError('"' + plugin.name() + "\" is no name for a package");
    seats_.emplace_back(seats_.size(), plugin, host_).plugin->start();
  }
  absl::Status status = await_plugins([](const Plugin& each) { return each.hello().has_value(); });
  if (!status.ok()) return status;
  absl::StatusOr<ecs::Registry> registry = gather_types(spec_, saved, seats_);
  if (!registry.ok()) return registry;

  for (Seat& seat : seats_) {
    absl::StatusOr<v1::Welcome> welcome =
        welcome_for(*seat.plugin, spec_, *registry, clock_.rate());
    if (!welcome.ok()) return welcome.status();
    *seat.welcome.mutable_welcome() = *std::move(welcome);
    seat.plugin->set_welcome(seat.welcome);
  }
  status = await_plugins([](const Plugin& each) { return each.declared().has_value(); });
  if (!status.ok()) return status;
  return registry;
}

absl::Status Game::compile_scenes() {
  const auto compile = [&](v1::Snapshot& wire) {
    ecs::Snapshot snapshot = from_wire(std::move(wire));
    return ecs::Scene::compile(world().registry(), snapshot);
  };
  absl::StatusOr<ecs::Scene> scene = compile(*spec_.mutable_scene());
  if (!scene.ok()) return with_subject("the scene does not fit", scene.status());
  scene_ = *std::move(scene);
  for (v1::SceneSpec& named : *spec_.mutable_scenes()) {
    absl::StatusOr<ecs::Scene> other = compile(*named.mutable_scene());
    if (!other.ok())
      return with_subject("the scene " + named.name() + " does not fit", other.status());
    state_->scenes.push_back(*std::move(other));
  }
  return absl::OkStatus();
}

absl::Status Game::begin_world(const ecs::Plan& plan, std::optional<v1::Save> save) {
  state_->seed = replay_ ? replay_->header().seed() : spec_.seed();
  // A save goes in before the cursors are opened, so that a system that is new to it starts at now.
  // A scene goes in after, so that its components count as added.
  if (save) {
    const absl::Status status =
        ecs::restore(state_->world, from_wire(std::move(*save->mutable_world())));
    if (!status.ok()) return with_subject("cannot load " + resolve(spec_.load()), status);
    state_->tick = save->tick();
    state_->seed = save->seed();
    clock_.set_phase(save->phase());
  }
  const std::size_t most_at_once =
      spec_.jobs() == 0 ? std::numeric_limits<std::size_t>::max() : spec_.jobs();
  runner_.emplace(host_, *state_, seats_, trace_, Runner::Settings{most_at_once, spec_.verify()});
  plan_.emplace(plan, *state_, seats_, *runner_);
  if (save) {
    plan_->load_from(*save);
  } else if (const absl::Status status = scene_->add_to(state_->world); !status.ok()) {
    return with_subject("the scene does not fit", status);
  }

  for (Seat& seat : seats_) {
    if (!runner_->prepare(seat)) return cannot_start_without(*seat.plugin);
  }
  plan_->run_start_hooks();
  return absl::OkStatus();
}

absl::Status Game::check_replay() {
  if (!replay_) return absl::OkStatus();
  const v1::RecordingHeader& header = replay_->header();
  if (header.tick_rate() != clock_.rate()) {
    return replay_->refusal(absl::StrCat("it has ", header.tick_rate(),
                                         " ticks a second, and this game has ", clock_.rate()));
  }
  if (header.tick() != ticks()) {
    return replay_->refusal(
        absl::StrCat("it begins at tick ", header.tick(), ", and this game is at tick ", ticks(),
                     "; start from the save or scene that it was recorded from"));
  }
  for (const v1::Type& type : header.types()) {
    const absl::Status status = world().registry().find_like(from_wire(type)).status();
    if (absl::IsFailedPrecondition(status)) return replay_->refusal(status.message());
  }
  // Playing the same input into a changed game is how a fix is tried out.
  if (header.hash() != ecs::world_hash(world())) {
    host_.console.report(
        "the recording began with another world than this one, so it may end differently");
  }
  return absl::OkStatus();
}

}  // namespace holm::kernel
