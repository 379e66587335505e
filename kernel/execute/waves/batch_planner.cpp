#include "kernel/execute/waves/batch_planner.hpp"

#include <algorithm>
#include <utility>

namespace holm::kernel {
namespace {

// How many runs in a row it looks at in vain, at most.
constexpr std::size_t kLongestSearch = 64;

template <typename Run>
std::span<Run> wave_at(std::span<Run> runs, std::size_t first) {
  std::size_t end = first;
  while (end < runs.size() && runs[end].wave == runs[first].wave) ++end;
  return runs.subspan(first, end - first);
}

}  // namespace

std::vector<Job> BatchPlanner::plan(std::span<PlannedRun> runs, std::size_t first, bool may_batch) {
  const std::span<PlannedRun> present = wave_at(runs, first);
  if (std::ranges::all_of(present, &PlannedRun::is_over)) return {};
  std::ranges::fill(slots_, SlotUse());
  types_.assign(state_.world.registry().size(), {});
  runs_.assign(present.size(), {});
  all_ = runs.data();
  first_ = first;
  structure_ = next_structure_ = {};
  open_jobs_ = 0;
  may_batch_ = may_batch;

  plan_present(present);
  std::size_t in_vain = 0;
  for (std::size_t next = first + present.size();
       next < runs.size() && open_jobs_ > 0 && in_vain < kLongestSearch;) {
    structure_ = next_structure_;
    if (structure_.job == Blocker::kOther) break;
    const std::span<PlannedRun> wave = wave_at(runs, next);
    next += wave.size();
    runs_.resize(next - first);
    note_asks(wave);
    for (PlannedRun& run : wave) in_vain = plan_later(run) ? 0 : in_vain + 1;
  }
  // The audit cannot tell the runs of a batch apart, and one call saved is not worth that.
  for (Job& job : jobs_) {
    job.is_split = job.followers.size() == 1 &&
                   job.nth_system(1).footprint().writes != job.system->footprint().writes;
  }
  return std::exchange(jobs_, {});
}

void BatchPlanner::plan_present(std::span<PlannedRun> wave) {
  for (PlannedRun& run : wave) run.is_over = run.is_over || !run.system->is_due();
  note_asks(wave);
  jobs_.reserve(std::min(wave.size(), slots_.size()));
  for (const PlannedRun& run : wave) {
    BoundSystem& system = *run.system;
    const SlotUse& slot = slots_[system.slot().position];
    if (run.is_over) {
      if (run.has_output) block(run, {Blocker::kOther});
    } else if (slot.open_job != Blocker::kNothing && can_batch(run)) {
      follow(run);
    } else if (slot.has_batch) {
      // It comes after that batch, which may stop early.
      close(system.slot());
      block(run, {Blocker::kOther});
    } else {
      const auto index = static_cast<std::uint32_t>(jobs_.size());
      Job& job = jobs_.emplace_back(Job{&system, run.lane, system.random()});
      if (run.failures.crashes + run.failures.missed_deadlines > 0)
        job.failures[&system] = run.failures;
      block(run, {index});
      close(system.slot());
      if (can_batch(run)) open(run, index);
    }
  }
}

bool BatchPlanner::plan_later(PlannedRun& run) {
  const BoundSystem& system = *run.system;
  const std::uint32_t job = slots_[system.slot().position].open_job;
  Blocker blocker{Blocker::kOther};
  if (run.is_over) {
    if (run.has_output) block(run, blocker);
    runs_[&run - all_ - first_].add(order_of(run));
    return false;
  }
  if (!system.is_due()) {
    blocker = waker_of(system);
    if (blocker.job == Blocker::kNothing) {
      run.is_over = true;
      runs_[&run - all_ - first_] = order_of(run);
    } else {
      blocker.add(order_of(run));
      block(run, blocker);
      // They are tested again in its own wave.
      for (const ecs::Condition& condition : system.declaration().conditions)
        types_[condition.resource].users = {Blocker::kOther};
    }
    if (!blocker.allows(job) || run.is_last_of_plugin) close(system.slot());
    return false;
  }
  if (job != Blocker::kNothing && can_batch(run) && !needs_kernel_first(system) &&
      blocker_of(run).allows(job)) {
    follow(run);
    return true;
  }
  close(system.slot());
  block(run, blocker);
  return false;
}

// What a plugin answers may depend on which of its own runs it has done.
void BatchPlanner::note_asks(std::span<const PlannedRun> wave) {
  for (const PlannedRun& run : wave) {
    if (run.is_over || run.system->callees.empty()) continue;
    for (const PluginSlot* slot : run.system->slots) {
      if (slot == &run.system->slot()) continue;
      slots_[slot->position].is_asked = true;
      close(*slot);
    }
  }
}

void BatchPlanner::follow(const PlannedRun& run) {
  BoundSystem& system = *run.system;
  SlotUse& slot = slots_[system.slot().position];
  const std::uint32_t job = slot.open_job;
  jobs_[job].followers.push_back({&system, run.lane, system.random()});
  slot.has_batch = true;
  block(run, {job});
  close(system.slot());
  open(run, job);
}

void BatchPlanner::open(const PlannedRun& run, std::uint32_t job) {
  const BoundSystem& system = *run.system;
  SlotUse& slot = slots_[system.slot().position];
  // It would most likely stop the batch again.
  if (system.had_output || run.is_last_of_plugin || slot.is_asked) return;
  // Without rollback, a later run's failure must leave all its writes in place.
  const ecs::World& world = state_.world;
  if (!world.has_rollback() &&
      std::ranges::any_of(system.footprint().writes,
                          [&](ecs::TypeId type) { return world.can_roll_back(type); }))
    return;
  slot.open_job = job;
  ++open_jobs_;
}

void BatchPlanner::close(const PluginSlot& slot) {
  if (std::exchange(slots_[slot.position].open_job, Blocker::kNothing) != Blocker::kNothing)
    --open_jobs_;
}

void BatchPlanner::block(const PlannedRun& run, Blocker blocker) {
  const BoundSystem& system = *run.system;
  const ecs::Footprint& footprint = system.footprint();
  runs_[&run - all_ - first_] = blocker;
  for (const ecs::TypeId type : footprint.writes) types_[type].writers.add(blocker);
  for (const ecs::TypeId type : footprint.touches) types_[type].users.add(blocker);
  for (const ecs::TypeId type : footprint.sends) types_[type].senders.add(blocker);
  // A failed trial ends the pass, and another plan takes it up.
  if (system.declaration().commands || system.slot().is_on_trial) next_structure_.add(blocker);
}

bool BatchPlanner::can_batch(const PlannedRun& run) const {
  const BoundSystem& system = *run.system;
  const PluginSlot& slot = system.slot();
  return may_batch_ && slot.plugin->takes_batches() && !slot.is_on_trial && !slot.has_strayed &&
         !slot.is_quarantined() && system.callees.empty() && system.committed_runs >= kRunsAlone &&
         system.skips_in_a_row == 0 && run.failures.crashes + run.failures.missed_deadlines == 0;
}

bool BatchPlanner::needs_kernel_first(const BoundSystem& system) const {
  const auto is_written = [&](ecs::TypeId type) {
    return types_[type].writers.job != Blocker::kNothing;
  };
  const auto marks_twice = [&](ecs::TypeId type) {
    return state_.world.feeds().tracks_changes(type) && is_written(type);
  };
  const auto awaits_marks = [&](const ecs::Cursor* cursor) {
    return cursor->topic == ecs::Topic::kChanged && is_written(cursor->type);
  };
  return std::ranges::any_of(system.declaration().conditions, is_written,
                             &ecs::Condition::resource) ||
         std::ranges::any_of(system.cursors(), awaits_marks) ||
         std::ranges::any_of(system.footprint().writes, marks_twice);
}

BatchPlanner::Blocker BatchPlanner::waker_of(const BoundSystem& system) const {
  const ecs::System& declared = system.declaration();
  if (declared.period && !declared.period->ends_in(state_.tick, state_.tick_rate)) return {};
  for (const ecs::Condition& condition : declared.conditions) {
    if (types_[condition.resource].writers.job != Blocker::kNothing) return {Blocker::kOther};
  }
  Blocker blocker = structure_;
  for (const ecs::TypeId type : system.footprint().receives) blocker.add(types_[type].senders);
  return blocker;
}

BatchPlanner::Blocker BatchPlanner::blocker_of(const PlannedRun& run) const {
  const ecs::Footprint& footprint = run.system->footprint();
  Blocker blocker = order_of(run);
  blocker.add(structure_);
  for (const ecs::TypeId type : footprint.touches) blocker.add(types_[type].writers);
  for (const ecs::TypeId type : footprint.writes) blocker.add(types_[type].users);
  for (const ecs::TypeId type : footprint.receives) blocker.add(types_[type].senders);
  return blocker;
}

BatchPlanner::Blocker BatchPlanner::order_of(const PlannedRun& run) const {
  Blocker blocker;
  for (const std::size_t earlier : run.after) {
    if (earlier >= first_) blocker.add(runs_[earlier - first_]);
  }
  return blocker;
}

}  // namespace holm::kernel
