#include "kernel/swap/fallbacks.hpp"

#include <algorithm>

#include "kernel/execute/calls/bound_system.hpp"

namespace holm::kernel {
namespace {

bool note_proof(PluginSlot& slot) {
  bool is_proven = true;
  for (const BoundSystem* system : slot.systems) {
    if (system->declaration().trigger > ecs::Trigger::kFrame) continue;
    if (system->has_committed) slot.proven.insert(system->name());
    is_proven &= slot.proven.contains(system->name());
  }
  return is_proven;
}

}  // namespace

v1::GameSpec Fallback::spec_to_return_to(const v1::GameSpec& present) const {
  if (is_whole(present)) return spec;
  v1::GameSpec mixed = present;
  mixed.clear_plugins();
  for (const v1::PluginSpec& plugin : present.plugins()) {
    const auto former = std::ranges::find(spec.plugins(), plugin.name(), &v1::PluginSpec::name);
    if (!packages.contains(plugin.name())) {
      *mixed.add_plugins() = plugin;
    } else if (former != spec.plugins().end()) {
      *mixed.add_plugins() = *former;
    }
  }
  return mixed;
}

absl::StatusOr<ecs::Registry> Fallback::types_to_return_to(const ecs::Registry& present,
                                                           bool whole) const {
  ecs::Registry registry = present;
  for (ecs::TypeId id = ecs::kBuiltInTypes; id < types.size(); ++id) {
    if (!whole && !packages.contains(std::string(ecs::package_of(types.type(id).name)))) continue;
    if (absl::Status status = registry.revert(id, types.type(id)); !status.ok()) return status;
  }
  return registry;
}

void Fallbacks::add(Fallback fallback) {
  fallbacks_.push_back(std::move(fallback));
  // The oldest has the last builds that were proven.
  if (fallbacks_.size() > kMostKept) fallbacks_.erase(std::next(fallbacks_.begin()));
}

void Fallbacks::drop_proven(PluginSlots& slots) {
  std::set<std::string> unproven;
  for (PluginSlot& slot : slots) {
    if (covers(slot.plugin->name()) && !note_proof(slot)) unproven.insert(slot.plugin->name());
  }
  // What a proven swap has brought is no longer any earlier swap's to take back.
  std::set<std::string> proven;
  for (auto fallback = fallbacks_.end(); fallback != fallbacks_.begin();) {
    std::set<std::string>& packages = (--fallback)->packages;
    std::erase_if(packages, [&](const std::string& name) { return proven.contains(name); });
    if (std::ranges::any_of(packages, [&](const auto& name) { return unproven.contains(name); }))
      continue;
    proven.merge(packages);
    fallback = fallbacks_.erase(fallback);
  }
}

void Fallbacks::mark_trials(PluginSlots& slots, const std::set<std::string>& also) const {
  for (PluginSlot& slot : slots) {
    slot.is_on_trial = covers(slot.plugin->name()) || also.contains(slot.plugin->name());
    if (!slot.is_on_trial) slot.trial_failure.clear();
  }
}

void Fallbacks::forget_world() {
  fallbacks_.remove_if([](const Fallback& fallback) { return fallback.world.has_value(); });
  for (Fallback& fallback : fallbacks_) fallback.history.Clear();
}

bool Fallbacks::covers(const std::string& package) const {
  return std::ranges::any_of(
      fallbacks_, [&](const Fallback& fallback) { return fallback.packages.contains(package); });
}

Fallback Fallbacks::take(const std::string& package) {
  auto latest = std::prev(fallbacks_.end());
  while (!latest->packages.contains(package)) --latest;
  Fallback taken = std::move(*latest);
  fallbacks_.erase(latest, taken.world ? fallbacks_.end() : std::next(latest));
  return taken;
}

}  // namespace holm::kernel
