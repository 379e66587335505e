#include "kernel/swap/revert.hpp"

#include <algorithm>
#include <numeric>

#include "kernel/swap/handover.hpp"
#include "kernel/swap/migration.hpp"

namespace holm::kernel {
namespace {

// An earlier build may not be able to read what its successor has saved.
void restore_states(const Fallback& fallback, v1::Save& history) {
  const auto is_brought_back = [&](const v1::Save::PrivateState& state) {
    return fallback.packages.contains(state.package());
  };
  auto& states = *history.mutable_states();
  states.erase(std::remove_if(states.begin(), states.end(), is_brought_back), states.end());
  for (const v1::Save::PrivateState& state : fallback.history.states()) {
    if (is_brought_back(state)) *states.Add() = state;
  }
}

}  // namespace

absl::StatusOr<bool> revert_to(Fallback& fallback, GameInstance& game, const Fallbacks& earlier) {
  ecs::World& world = game.world();
  const absl::StatusOr<ecs::Registry> types =
      fallback.types_to_return_to(world.registry(), fallback.is_whole(game.config->spec));
  if (!types.ok()) return types.status();
  PendingBuild build(fallback.spec_to_return_to(game.config->spec), game.host,
                     PendingBuild::Present{game.slots, *types, game.config, world.registry(),
                                           game.clock.rate(), game.spec});
  if (absl::Status status = build.await(game.while_held); !status.ok()) return status;
  absl::StatusOr<Migration> migration =
      fallback.world
          ? Migration()
          : Migration::prepare(world, *build.registry, build.config->plan, Migration::Way::kBack);
  if (!migration.ok()) return migration.status();

  for (PluginSlot& slot : game.slots) {
    if (!fallback.world && build.retires(slot) && !fallback.packages.contains(slot.plugin->name()))
      game.plan().run_save_hook(slot).IgnoreError();
  }
  v1::Save history = fallback.world ? fallback.history : game.history();
  restore_states(fallback, history);
  Handover handover = exchange_slots(game, build);
  for (PluginSlot& slot : handover.retired) game.exiting.add(std::move(slot.plugin));

  if (fallback.world) {
    ecs::TypeSet all(world.registry().size());
    std::iota(all.begin(), all.end(), 0);
    game.drop_stale_posts(all);
    world.empty_and_retype(*std::move(build.registry));
    restore_world(game, std::move(*fallback.world), history);
    // What the others remember is of a time that has not been.
    for (PluginSlot& slot : game.slots) {
      if (slot.is_prepared() && !slot.plugin->is_external()) slot.restart();
    }
  } else {
    game.drop_stale_posts(migration->changed());
    migration->begin(world, *std::move(build.registry));
  }
  game.install(*std::move(build.config), history);
  earlier.mark_trials(game.slots);
  game.host.console.report_error(migration->finish(game));
  return fallback.world || !migration->changed().empty();
}

}  // namespace holm::kernel
