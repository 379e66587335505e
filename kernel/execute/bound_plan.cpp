#include "kernel/execute/bound_plan.hpp"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"

namespace holm::kernel {
namespace {

void add_slots(const BoundSystem& system, std::set<const BoundSystem*>& seen,
               std::vector<PluginSlot*>& slots) {
  if (!seen.insert(&system).second) return;
  if (std::ranges::count(slots, &system.slot()) == 0) slots.push_back(&system.slot());
  for (const BoundSystem* callee : system.callees) {
    if (callee != nullptr) add_slots(*callee, seen, slots);
  }
}

// From each former name of a package that the game does not have, the oldest last.
void for_each_rename(const PluginSlots& slots,
                     absl::FunctionRef<void(const std::string&, const std::string&)> rename) {
  for (const PluginSlot& slot : slots) {
    for (const std::string& former : slot.plugin->spec().former_names()) {
      if (find_slot(slots, former) == nullptr) rename(former, slot.plugin->name());
    }
  }
}

}  // namespace

BoundPlan::BoundPlan(const ecs::Plan& plan, Runner& runner)
    : state_(runner.context().state),
      slots_(runner.context().slots),
      console_(runner.context().host.console),
      runner_(runner) {
  for_each_rename(slots_, [&](const std::string& from, const std::string& to) {
    state_.world.feeds().rename_package(from, to);
  });

  std::vector<BoundSystem*> bound;
  std::set<const ecs::Cursor*> cursors;
  for (PluginSlot& slot : slots_) {
    for (int id = 0; id < slot.plugin->declared()->systems_size(); ++id) {
      const auto& member = plan.composition.members[bound.size()];
      bound.push_back(member.runs() ? &systems_.emplace_back(member, id, slot, state_) : nullptr);
      if (member.runs())
        cursors.insert(bound.back()->cursors().begin(), bound.back()->cursors().end());
    }
    slot.grant(state_.world);
  }
  // A save or a swap may have left the cursors of systems that this game lacks.
  state_.world.feeds().close_if([&](const ecs::Cursor& cursor) {
    return !cursors.contains(&cursor) && cursor.reader != kToolReader;
  });
  bind_asks(plan, bound);

  for (const ecs::Wave& wave : plan.start) {
    const ecs::System& hook = plan.composition.members[wave.systems.front()].system;
    StartHook& added = start_.emplace_back(
        StartHook{bound[wave.systems.front()], {ecs::start_key(plan.composition, hook)}});
    for (const ecs::Composition::Member& member : plan.composition.members) {
      if (member.system.name == hook.replaces)
        added.keys.push_back(ecs::start_key(plan.composition, member.system));
    }
  }
  state_.world.list_children(std::ranges::any_of(systems_, [](const BoundSystem& system) {
    return system.declaration().names(ecs::kChildren);
  }));
  states_.emplace(state_, systems_);
  tick_.emplace(plan, plan.tick, bound, runner);
  frame_.emplace(plan, plan.frame, bound, runner);
}

void BoundPlan::bind_asks(const ecs::Plan& plan, const std::vector<BoundSystem*>& bound) {
  for (std::size_t id = 0; id < bound.size(); ++id) {
    const auto& member = plan.composition.members[id];
    BoundSystem* const in_place = bound[member.replaced_by.value_or(id)];
    if (in_place != nullptr && member.system.trigger == ecs::Trigger::kManual) {
      state_.manual_systems[member.system.name] = in_place;
    }
    if (bound[id] == nullptr) continue;
    for (const auto callee : member.callees)
      bound[id]->callees.push_back(callee ? bound[*callee] : nullptr);
  }
  for (BoundSystem& system : systems_) {
    std::set<const BoundSystem*> seen;
    add_slots(system, seen, system.slots);
  }
}

absl::Status BoundPlan::run_start_hooks() {
  const auto has_run = [&](const std::string& key) { return loaded_runs_.contains(key); };
  for (const auto& [system, keys] : start_) {
    if (std::ranges::any_of(keys, has_run)) continue;
    if (absl::Status status = run_hook(*system).status(); !status.ok()) return status;
    loaded_runs_[keys.front()] = 1;
  }
  state_.world.sync_copies();
  return absl::OkStatus();
}

void BoundPlan::run_hooks(PluginSlot& slot, ecs::Trigger trigger) {
  std::vector<BoundSystem*> hooks = slot.hooks(trigger);
  if (trigger == ecs::Trigger::kDispose) std::ranges::reverse(hooks);
  for (BoundSystem* hook : hooks) run_hook(*hook).IgnoreError();
}

absl::StatusOr<std::string> BoundPlan::run_hook(BoundSystem& hook) {
  Job job{&hook, {0, hook.declaration().commands ? 1U : 0U}, hook.random()};
  runner_.run_wave({&job, 1});
  if (job.state != Job::State::kCommitted) return absl::AbortedError(job.reason);
  std::string bytes = std::move(job.output.bytes);
  for (const auto& [transaction, caller] : apply_outputs({&job, 1}, state_, console_))
    TransactionRunner(runner_).run(transaction, caller);
  return bytes;
}

absl::Status BoundPlan::run_save_hook(PluginSlot& slot) {
  const std::vector<BoundSystem*> hooks = slot.hooks(ecs::Trigger::kSave);
  if (hooks.empty()) return absl::OkStatus();
  const std::string& name = slot.plugin->name();
  if (slot.plugin->awaits_guest())
    return absl::AbortedError(name + " has private state, and no process to give it");
  if (slot.is_quarantined()) {
    return absl::AbortedError(absl::StrCat(
        name, " has private state, and is quarantined; `holm restart ", name, "` lets it save"));
  }
  absl::StatusOr<std::string> state = run_hook(*hooks.front());
  if (!state.ok()) return state.status();
  slot.saved_state = *std::move(state);
  return absl::OkStatus();
}

void BoundPlan::save_to(v1::Save& save) const {
  std::map<std::string, std::string> states = loaded_states_;
  for (const PluginSlot& slot : slots_) {
    if (slot.saved_state) states[slot.plugin->name()] = *slot.saved_state;
  }
  for (auto& [package, state] : states) {
    v1::Save::PrivateState& out = *save.add_states();
    out.set_package(package);
    out.set_state(std::move(state));
  }

  std::map<std::string, std::uint64_t> runs = loaded_runs_;
  for (const BoundSystem& system : systems_) {
    if (!ecs::is_hook(system.declaration().trigger)) runs[system.name()] = system.committed_runs;
  }
  for (const auto& [name, count] : runs) {
    v1::Save::SystemState& out = *save.add_systems();
    out.set_name(name);
    out.set_runs(count);
  }
  for (const auto& [field, value] : state_.entered) {
    v1::Save::EnteredState& out = *save.add_entered();
    out.set_field(field);
    out.set_value(value);
  }
}

// What the package has from a time without `formerly` gives way, as its values do.
void BoundPlan::follow_renames() {
  for_each_rename(slots_, [&](const std::string& from, const std::string& to) {
    if (auto state = loaded_states_.extract(from)) loaded_states_[to] = std::move(state.mapped());
    for (auto entry = loaded_runs_.lower_bound(from + ".");
         entry != loaded_runs_.end() && ecs::package_of(entry->first) == from;
         entry = loaded_runs_.erase(entry))
      loaded_runs_[to + entry->first.substr(from.size())] = entry->second;
  });
}

void BoundPlan::load_from(const v1::Save& save, const ecs::Composition& composition) {
  for (const auto& system : save.systems()) loaded_runs_[system.name()] = system.runs();
  for (const auto& state : save.states()) loaded_states_[state.package()] = state.state();
  state_.entered.clear();
  for (const auto& state : save.entered()) state_.entered[state.field()] = state.value();
  follow_renames();
  for (const std::string& warning : ecs::match_start_hooks(composition, loaded_runs_))
    console_.report(warning);
  for (BoundSystem& system : systems_) {
    if (!ecs::is_hook(system.declaration().trigger) && loaded_runs_.contains(system.name()))
      system.committed_runs = loaded_runs_[system.name()];
  }
  for (PluginSlot& slot : slots_) {
    auto state = loaded_states_.extract(slot.plugin->name());
    slot.saved_state = state ? std::optional(std::move(state.mapped())) : std::nullopt;
  }
}

void BoundPlan::reset() {
  loaded_runs_.clear();
  loaded_states_.clear();
  state_.entered.clear();
  for (BoundSystem& system : systems_) system.committed_runs = 0;
  for (PluginSlot& slot : slots_) {
    slot.saved_state.reset();
    const bool has_state =
        !slot.hooks(ecs::Trigger::kCreate).empty() || !slot.hooks(ecs::Trigger::kLoad).empty();
    if (!slot.hooks(ecs::Trigger::kReset).empty() && !slot.is_quarantined()) {
      run_hooks(slot, ecs::Trigger::kReset);
    } else if (has_state || slot.is_quarantined()) {
      slot.restart();
      runner_.preparer().prepare(slot);
    }
  }
}

absl::Status BoundPlan::bring_plugins_to_loaded_world() {
  using enum ecs::Trigger;
  std::vector<PluginSlot*> staying;
  for (PluginSlot& slot : slots_) {
    const auto has = [&](ecs::Trigger trigger) { return !slot.hooks(trigger).empty(); };
    const bool has_state = has(kCreate) || has(kLoad) || has(kReset);
    if (!slot.is_quarantined() && (has(kUnload) || !has_state || slot.plugin->is_external())) {
      staying.push_back(&slot);
    } else {
      slot.restart();
      --slot.former_restarts;  // Nothing has gone wrong.
    }
  }
  for (PluginSlot* slot : staying) {
    // A process that is not prepared, or that dies on the way, knows nothing of the last world.
    if (!slot->is_prepared()) continue;
    const std::uint64_t restarts = slot->plugin->status().restarts();
    run_hooks(*slot, kUnload);
    if (!slot->saved_state || slot->plugin->status().restarts() != restarts) continue;
    for (BoundSystem* hook : slot->hooks(kLoad)) {
      if (absl::Status status = run_hook(*hook).status(); !status.ok()) return status;
    }
  }
  for (PluginSlot& slot : slots_) {
    if (!runner_.preparer().prepare(slot))
      return absl::AbortedError(slot.plugin->name() + " keeps failing with it");
  }
  return absl::OkStatus();
}

}  // namespace holm::kernel
