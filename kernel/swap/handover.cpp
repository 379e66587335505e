#include "kernel/swap/handover.hpp"

namespace holm::kernel {
namespace {

void note_new_slot(PluginSlot& slot, Handover& handover) {
  const std::string& name = slot.plugin->name();
  handover.new_slots.push_back(name);
  const PluginSlot* const former = find_slot(handover.retired, name);
  const bool is_same_build = former != nullptr && former->has_spec(slot.plugin->spec());
  if (former == nullptr) {
    handover.report.add_added(name);
  } else {
    if (!is_same_build) handover.report.add_swapped(name);
    slot.skipped_runs = former->skipped_runs;
    slot.swaps = former->swaps;
    slot.run_time = former->run_time;
    slot.former_restarts = former->status().restarts();
  }
  // One that was broken already must not hold up every swap of the others.
  if (!is_same_build || !former->is_quarantined()) handover.on_trial.insert(name);
  if (is_same_build) slot.proven = former->proven;
}

}  // namespace

Handover exchange_slots(GameInstance& game, PendingBuild& build) {
  Handover handover;
  if (const PluginSlot* const source = game.backend(); source != nullptr && build.retires(*source))
    game.runner().attempts().dispatcher().frame.reset();
  for (auto slot = game.slots.begin(); slot != game.slots.end();) {
    const auto each = slot++;
    if (!build.retires(*each)) continue;
    if (find_slot(build.new_slots, each->plugin->name()) == nullptr)
      handover.report.add_removed(each->plugin->name());
    handover.retired.splice(handover.retired.end(), game.slots, each);
  }
  for (PluginSlot& slot : build.new_slots) note_new_slot(slot, handover);
  game.slots.splice(game.slots.end(), build.new_slots);
  return handover;
}

void restore_world(GameInstance& game, ecs::Snapshot world, const v1::Save& history) {
  game.host.console.report_error(ecs::restore(game.world(), std::move(world)));
  game.state().tick = history.tick();
  game.state().seed = history.seed();
  game.state().steering.clear();
}

}  // namespace holm::kernel
