#include "kernel/game/game_loader.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "kernel/files/save_file.hpp"
#include "kernel/transport/wire.hpp"

namespace holm::kernel {
namespace {

absl::Status load_refusal(const v1::Post::Load& load, const absl::Status& cause) {
  if (cause.ok()) return cause;
  return absl::AbortedError(absl::StrCat("cannot load ", load.path(), ": ",
                                         absl::StrReplaceAll(cause.message(), {{"\n", "; "}})));
}

absl::Status read_bytes(const std::string& path, std::string& bytes) try {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return absl::NotFoundError(error.message());
  bytes.resize(size);
  if (std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    return absl::OkStatus();
  return absl::PermissionDeniedError("it cannot be read");
} catch (const std::bad_alloc&) {
  return absl::ResourceExhaustedError("there is not enough memory for it");
}

}  // namespace

void read_file_of(v1::Post::Load& load, GameFolder& folder) {
  const absl::StatusOr<std::string> path = folder.resolve_any(load.path());
  const absl::Status status =
      path.ok() ? read_bytes(*path, *load.mutable_content()) : path.status();
  load.set_reason(std::string(status.message()));
  if (!status.ok()) load.clear_content();
}

absl::Status GameLoader::load(const v1::Post::Load& load, bool is_replaying) {
  for (const std::string& reason : {game_.spec.replacement_refusal(), load.reason()}) {
    if (!reason.empty()) return load_refusal(load, absl::AbortedError(reason));
  }
  absl::StatusOr<SavedGame> saved;
  try {
    absl::StatusOr<v1::Save> save = read_save(load.path(), load.content());
    if (!save.ok()) return save.status();
    saved = migrate(*std::move(save));
  } catch (const std::bad_alloc&) {
    saved = absl::ResourceExhaustedError("there is not enough memory for a second world");
  }
  if (!saved.ok()) return load_refusal(load, saved.status());
  return load_refusal(load, try_out(std::move(*saved), is_replaying));
}

absl::StatusOr<GameLoader::SavedGame> GameLoader::migrate(v1::Save save) {
  const ecs::Registry& present = game_.world().registry();
  const absl::StatusOr<ecs::Registry> before = saved_types(save.world());
  if (!before.ok()) return before.status();
  absl::StatusOr<ecs::Registry> after = with_present_types(*before, present);
  if (!after.ok()) return after.status();

  ecs::World world(*before, /*rollback=*/false);
  absl::Status status = ecs::restore(world, from_wire(std::move(*save.mutable_world())));
  if (!status.ok()) return status;
  absl::StatusOr<Migration> migration =
      Migration::prepare(world, *after, game_.config->plan, present);
  if (!migration.ok()) return migration.status();
  migration->begin(world, *std::move(after));
  status = migration->finish_values(world, game_);
  if (status.ok()) status = migrate_states(save);
  if (!status.ok()) return status;
  world.clean_up();

  SavedGame saved{ecs::take_snapshot(world, ecs::Transient::kIncluded), std::move(save)};
  for (const ecs::TypeId id : migration->changed())
    saved.migrated.push_back(world.registry().type(id).name);
  return saved;
}

absl::Status GameLoader::migrate_states(v1::Save& save) {
  for (v1::Save::PrivateState& state : *save.mutable_states()) {
    for (const PluginSlot& slot : game_.slots) {
      const v1::PluginSpec& plugin = slot.plugin->spec();
      const bool is_renamed = std::ranges::count(plugin.former_names(), state.package()) > 0 &&
                              find_slot(game_.slots, state.package()) == nullptr;
      if (plugin.name() != state.package() && !is_renamed) continue;
      if (absl::Status status = migrate_state(slot, *state.mutable_state(), game_); !status.ok())
        return status;
    }
  }
  return absl::OkStatus();
}

// The game's, and those that only the save has.
absl::StatusOr<ecs::Registry> GameLoader::types_for(const ecs::Snapshot& world) const {
  ecs::Registry types = game_.world().registry();
  for (ecs::Type type : world.types) {
    const auto known = types.by_name().find(type.name);
    if (known != types.by_name().end() && types.type(known->second).successor.empty()) continue;
    type.former_names.clear();
    if (const auto id = types.put(std::move(type)); !id.ok()) return id.status();
  }
  return types;
}

// A load hook or a start hook may yet fail, so the game is first saved in memory.
absl::Status GameLoader::try_out(SavedGame saved, bool is_replaying) {
  absl::StatusOr<ecs::Registry> types = types_for(saved.world);
  if (!types.ok()) return types.status();
  swapper_.settle();
  settings_.note_changes();
  for (PluginSlot& slot : game_.slots) game_.plan().run_save_hook(slot).IgnoreError();
  SavedGame former{ecs::take_snapshot(game_.world(), ecs::Transient::kIncluded), game_.history()};
  ecs::Registry former_types = game_.world().registry();
  const FailurePolicy::Losses losses = game_.runner().policy().losses;

  absl::Status status = replace_world(*std::move(types), saved);
  if (status.ok()) {
    settings_.adopt_saved_values();
    settings_.apply();
    status = game_.plan().bring_plugins_to_loaded_world();
  }
  if (status.ok()) status = game_.plan().run_start_hooks();
  if (!status.ok()) {
    game_.host.console.report_error(replace_world(std::move(former_types), former));
    settings_.apply();
    game_.host.console.report_error(game_.plan().bring_plugins_to_loaded_world());
    game_.runner().policy().losses = losses;
    return status;
  }

  swapper_.forget_world();
  game_.report_undeclared_types(true);
  ecs::TypeSet migrated;
  for (const std::string& name : saved.migrated)
    ecs::insert(migrated, *game_.world().registry().find(name));
  for (const v1::Post& post : saved.history.posts()) {
    if (!is_replaying && !has_values_of(post, migrated, game_.state())) posts_.queue_from_run(post);
  }
  return status;
}

absl::Status GameLoader::replace_world(ecs::Registry types, SavedGame& saved) {
  ecs::World& world = game_.world();
  std::vector<ecs::TypeId> watched_by_tools;
  for (const ecs::Cursor& cursor : world.feeds().cursors()) {
    if (cursor.reader == kToolReader && cursor.type < types.size())
      watched_by_tools.push_back(cursor.type);
  }
  // On the way back, the types that a save has brought go in a second step.
  ecs::Registry all = types;
  for (ecs::TypeId id = types.size(); id < world.registry().size(); ++id)
    all.add(world.registry().type(id)).IgnoreError();
  world.empty_and_retype(std::move(all));
  if (types.size() < world.registry().size())
    world.empty_and_retype(ecs::World::FormerTypes{std::move(types), {}});
  absl::Status status = ecs::restore(world, std::move(saved.world));
  for (const ecs::TypeId type : watched_by_tools)
    world.watch(kToolReader, type, ecs::Topic::kEvents);

  GameState& state = game_.state();
  state.tick = saved.history.tick();
  state.seed = saved.history.seed();
  state.steering.clear();
  game_.clock.set_phase(saved.history.phase());
  Plugins plugins;
  for (const PluginSlot& slot : game_.slots) plugins.push_back(slot.plugin.get());
  GameConfig config = *std::exchange(game_.config, std::nullopt);
  config.undeclared = undeclared_types(config.spec, world.registry(), plugins);
  game_.install(std::move(config), saved.history);
  world.clean_up();
  return status;
}

}  // namespace holm::kernel
