#include "kernel/game/launcher.hpp"

#include <utility>

#include "absl/strings/str_replace.h"
#include "kernel/files/save_file.hpp"
#include "kernel/game/recording_header.hpp"
#include "kernel/swap/migration.hpp"
#include "kernel/transport/wire.hpp"

namespace holm::kernel {
namespace {

absl::Status with_subject(const std::string& subject, const absl::Status& status) {
  if (status.ok()) return status;
  const std::string prefix = subject + ": ";
  return {status.code(), prefix + absl::StrReplaceAll(status.message(), {{"\n", "\n" + prefix}})};
}

}  // namespace

absl::Status Launcher::launch(const std::function<void(Runner&)>& instrument) try {
  std::optional<v1::Save> save;
  if (absl::Status status = open_files(save); !status.ok()) return status;
  absl::StatusOr<ecs::Registry> saved = save ? saved_types(save->world()) : ecs::Registry();
  if (!saved.ok()) return cannot_load(saved.status());

  // The build takes the scenes, which can be large.
  v1::GameSpec wanted = game_.spec;
  game_.spec.clear_scene();
  game_.spec.clear_scenes();
  build_.emplace(std::move(wanted), game_.host,
                 PendingBuild::Present{game_.slots, *saved, game_.config, *saved,
                                       game_.clock.rate(), game_.spec});
  absl::Status status = build_->await(game_.while_held);
  game_.slots = std::move(build_->new_slots);
  std::optional<ecs::Registry> registry = std::move(build_->registry);
  game_.config = std::move(build_->config);
  build_.reset();
  if (!status.ok() || game_.spec.declare_only() || game_.spec.plan_only()) return status;

  game_.create_world(*std::move(saved));
  instrument(game_.runner());
  status = begin_world(*std::move(registry), std::move(save));
  return status.ok() && replay_ ? check_replay(*replay_, game_) : status;
} catch (const std::bad_alloc&) {
  const absl::Status status =
      absl::ResourceExhaustedError("there is not enough memory for the world");
  return game_.spec.load().empty() ? status : cannot_load(status);
}

absl::Status Launcher::cannot_load(const absl::Status& status) {
  return with_subject("cannot load " + save_path().value_or(game_.spec.load()), status);
}

absl::StatusOr<std::string> Launcher::save_path() {
  return game_.host.folder.resolve_any(game_.host.folder.follow(game_.spec.load()));
}

absl::Status Launcher::open_files(std::optional<v1::Save>& save) {
  if (!game_.spec.load().empty()) {
    const absl::StatusOr<std::string> path = save_path();
    if (!path.ok()) return cannot_load(path.status());
    absl::StatusOr<v1::Save> loaded = read_save(*path);
    if (!loaded.ok()) return loaded.status();
    save = *std::move(loaded);
  }
  if (!game_.spec.replay().empty()) {
    absl::StatusOr<Replay> replay = Replay::open(game_.host.folder.locate(game_.spec.replay()));
    if (!replay.ok()) return replay.status();
    replay_ = *std::move(replay);
  }
  return game_.spec.trace().empty()
             ? absl::OkStatus()
             : game_.trace.open(game_.host.folder.locate(game_.spec.trace()));
}

// A save goes in before the cursors are opened, so that a system that is new to it starts at now. A
// scene goes in after, so that its components count as added.
absl::Status Launcher::begin_world(ecs::Registry registry, std::optional<v1::Save> save) {
  ecs::World& world = game_.world();
  game_.state().seed = replay_ ? replay_->header().seed() : game_.spec.seed();
  if (save) {
    const absl::Status status = ecs::restore(world, from_wire(std::move(*save->mutable_world())));
    if (!status.ok()) return cannot_load(status);
    game_.state().tick = save->tick();
    game_.state().seed = save->seed();
    game_.clock.set_phase(save->phase());
  }
  absl::StatusOr<Migration> migration = Migration::prepare(world, registry, game_.config->plan);
  if (!migration.ok()) return cannot_load(migration.status());
  migration->begin(world, std::move(registry));
  game_.install(*std::exchange(game_.config, std::nullopt),
                save ? *save : v1::Save::default_instance());

  absl::Status status =
      save ? cannot_load(migration->finish(game_))
           : with_subject("the scene does not fit", game_.config->scene.add_to(world));
  if (!status.ok()) return status;
  settings_.open(replay_ ? &replay_->header().settings() : nullptr);
  if (save) settings_.adopt_saved_values();
  settings_.apply();
  game_.report_undeclared_types(true);
  // A recording has them.
  for (int i = 0; save && !replay_ && i < save->posts_size(); ++i)
    posts_.queue_from_run(save->posts(i));
  game_.drop_stale_posts(migration->changed());

  for (PluginSlot& slot : game_.slots) {
    if (!game_.runner().preparer().prepare(slot))
      return absl::AbortedError("the game cannot start without " + slot.plugin->name());
  }
  return with_subject("the game cannot start", game_.plan().run_start_hooks());
}

}  // namespace holm::kernel
