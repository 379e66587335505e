#include "kernel/swap/swap_trial.hpp"

#include <algorithm>

namespace holm::kernel {

SwapTrial::SwapTrial(GameInstance& game, PendingBuild& build, Migration& migration)
    : game_(game), changed_(migration.changed()) {
  game.drop_stale_posts(changed_);
  const auto is_renamed = [&](const PluginSlot& slot) {
    return std::ranges::any_of(slot.plugin->spec().former_names(), [&](const std::string& former) {
      return find_slot(game.slots, former) != nullptr;
    });
  };
  is_reversible_ = migration.is_reversible() && std::ranges::none_of(build.new_slots, is_renamed);
  // A hook that fails has taken its state with it, which must not hold up the build that mends it.
  for (PluginSlot& slot : game.slots) {
    if (build.retires(slot) || !is_reversible_) game.plan().run_save_hook(slot).IgnoreError();
  }
  checkpoint_.config = std::move(game.config);
  checkpoint_.history = game.history();
  checkpoint_.losses = game.runner().policy().losses;
  // A swap that brings only scenes cannot fail, and should not cost a copy of the world.
  if (!build.new_slots.empty() ||
      checkpoint_.config->spec.SerializeAsString() != build.config->spec.SerializeAsString())
    checkpoint_.world = ecs::take_snapshot(game.world(), ecs::Transient::kIncluded);

  handover_ = exchange_slots(game, build);
  checkpoint_.types = migration.begin(game.world(), *std::move(build.registry));
  game.install(*std::move(build.config), checkpoint_.history);
}

absl::Status SwapTrial::start(Migration& migration) {
  absl::Status result = migration.finish(game_);
  if (result.ok()) {
    for (const std::string& name : handover_.new_slots)
      game_.runner().preparer().prepare(*find_slot(game_.slots, name));
    result = status();
  }
  if (result.ok() && checkpoint_.world) result = game_.plan().run_start_hooks();
  if (result.ok()) result = status();
  if (!result.ok()) return result;
  for (std::string& name : migration.migrated()) report().add_migrated(std::move(name));
  report().set_tick(game_.ticks());
  return result;
}

absl::Status SwapTrial::status() const {
  absl::Status status;
  for (const std::string& name : packages())
    status.Update(find_slot(game_.slots, name)->trial_status());
  return status;
}

void SwapTrial::note_posts(const v1::PlayedFrame& frame, const std::vector<PostResult>& results) {
  for (int i = 0; i < frame.posts_size(); ++i) {
    if (results[i].kind() == PostResult::KIND_APPLIED &&
        !has_values_of(frame.posts(i), changed_, game_.state()))
      posts_.push_back(frame.posts(i));
  }
}

Fallback SwapTrial::confirm() {
  Fallback fallback{.spec = std::move(checkpoint_.config->spec),
                    .types = std::move(checkpoint_.types.registry),
                    .history = std::move(checkpoint_.history),
                    .world = is_reversible_ ? std::nullopt : std::move(checkpoint_.world),
                    .next_spec = game_.config->spec.SerializeAsString()};
  fallback.packages.insert(report().swapped().begin(), report().swapped().end());
  fallback.packages.insert(report().added().begin(), report().added().end());
  for (const v1::PluginSpec& plugin : fallback.spec.plugins())
    fallback.locked_builds.push_back(game_.host.folder.lock_build(plugin));
  for (PluginSlot& slot : handover_.retired) game_.exiting.add(std::move(slot.plugin));
  handover_.retired.clear();
  checkpoint_.types = {};
  checkpoint_.world.reset();
  return fallback;
}

std::vector<v1::Post> SwapTrial::roll_back() {
  game_.drop_stale_posts(changed_);
  const PluginSlot* const failed_backend = game_.backend();
  game_.slots.remove_if([&](const PluginSlot& slot) {
    const bool is_new = std::ranges::count(handover_.new_slots, slot.plugin->name()) > 0;
    if (is_new && &slot == failed_backend) game_.runner().attempts().dispatcher().frame.reset();
    return is_new;
  });
  game_.slots.splice(game_.slots.end(), handover_.retired);
  game_.world().empty_and_retype(std::move(checkpoint_.types));
  restore_world(game_, *std::move(checkpoint_.world), checkpoint_.history);
  game_.runner().policy().losses = checkpoint_.losses;
  game_.install(*std::move(checkpoint_.config), checkpoint_.history);
  return std::move(posts_);
}

}  // namespace holm::kernel
