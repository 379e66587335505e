#include "kernel/execute/waves/wave_sequence.hpp"

#include <algorithm>

#include "kernel/execute/waves/transaction_runner.hpp"

namespace holm::kernel {

WaveSequence::WaveSequence(const ecs::Plan& plan, std::span<const ecs::Wave> waves,
                           std::span<BoundSystem* const> bound, Runner& runner)
    : runner_(runner), context_(runner.context()), planner_(context_.state, context_.slots.size()) {
  for (std::size_t wave = 0; wave < waves.size(); ++wave) {
    const std::vector<std::size_t>& ids = waves[wave].systems;
    // Every system that may spawn has a lane, whether or not it runs.
    const auto may_spawn = [&](std::size_t id) { return bound[id]->declaration().commands; };
    Lane lane{0, static_cast<std::uint32_t>(std::ranges::count_if(ids, may_spawn))};
    for (const std::size_t id : ids) {
      bound[id]->position = runs_.size();
      runs_.push_back({bound[id], lane, wave});
      lane.index += may_spawn(id) ? 1 : 0;
    }
  }
  std::set<const PluginSlot*> seen;
  for (auto run = runs_.rbegin(); run != runs_.rend(); ++run)
    run->is_last_of_plugin = seen.insert(&run->system->slot()).second;
  add_constraints(plan, bound);
}

// An order through a disabled system holds too.
void WaveSequence::add_constraints(const ecs::Plan& plan, std::span<BoundSystem* const> bound) {
  std::vector<std::vector<std::size_t>> earlier(bound.size());
  for (const auto [first, second] : plan.constraints) earlier[second].push_back(first);
  const auto is_here = [&](const BoundSystem* system) {
    return system != nullptr && system->position < runs_.size() && run_of(*system).system == system;
  };
  for (std::size_t id = 0; id < bound.size(); ++id) {
    if (!is_here(bound[id])) continue;
    std::set<std::size_t> seen;
    for (std::vector<std::size_t> open = earlier[id]; !open.empty();) {
      const std::size_t other = open.back();
      open.pop_back();
      if (!seen.insert(other).second) continue;
      if (is_here(bound[other])) run_of(*bound[id]).after.push_back(bound[other]->position);
      if (bound[other] == nullptr)
        open.insert(open.end(), earlier[other].begin(), earlier[other].end());
    }
  }
}

bool WaveSequence::run(std::set<std::string>& done) {
  for (PlannedRun& run : runs_) {
    run.is_over = !done.empty() && done.contains(run.system->name());
    run.has_output = false;
    run.failures = {};
  }
  failed_trial_.clear();
  for (std::size_t next = 0; next < runs_.size() && !has_failed_trial(context_.slots);)
    next = run_wave(next);
  const bool is_whole = !has_failed_trial(context_.slots);
  for (const PlannedRun& run : is_whole ? std::span<PlannedRun>() : runs_) {
    if (run.has_output) apply(run.system->position + 1);
    if (run.is_over && std::ranges::count(failed_trial_, run.system) == 0)
      done.insert({run.system->name(), run.system->declaration().replaces});
  }
  return is_whole;
}

std::size_t WaveSequence::run_wave(std::size_t first) {
  std::size_t end = first;
  for (; end < runs_.size() && runs_[end].wave == runs_[first].wave; ++end) {
    BoundSystem& system = *runs_[end].system;
    if (const std::uint64_t lost = system.take_overflow(); lost > 0) {
      runner_.policy().losses.events += lost;
      context_.host.console.report_once(system.name() + " is losing events: their backlog is full");
    }
  }
  const bool may_batch = context_.instruments.checker == nullptr;
  for (std::vector<Job> jobs; !(jobs = planner_.plan(runs_, first, may_batch)).empty();) {
    runner_.run_wave(jobs);
    for (Job& job : jobs) note_end(job);
  }
  apply(end);
  return end;
}

void WaveSequence::note_end(Job& job) {
  const bool is_committed = job.state == Job::State::kCommitted;
  const std::size_t last = is_committed ? job.last_finished : 0;
  for (std::size_t nth = 0; nth <= job.followers.size(); ++nth) {
    const BoundSystem& system = job.nth_system(nth);
    if (nth <= last) {
      run_of(system).is_over = true;
    } else if (job.failures.contains(&system)) {
      run_of(system).failures = job.failures[&system];
    }
  }
  if (!is_committed && job.system->slot().is_on_trial) failed_trial_.push_back(job.system);
  if (!is_committed || (!job.output.needs_applying() && job.asked.posts().empty())) return;
  PlannedRun& run = run_of(job.nth_system(last));
  run.has_output = true;
  outputs_.emplace(run.system->position, PendingOutput{run.system, run.lane, std::move(job.output),
                                                       std::move(job.asked)});
}

void WaveSequence::apply(std::size_t end) {
  std::vector<PendingOutput> due;
  for (auto entry = outputs_.begin(); entry != outputs_.end() && entry->first < end;
       entry = outputs_.erase(entry)) {
    runs_[entry->first].has_output = false;
    due.push_back(std::move(entry->second));
  }
  const std::vector<QueuedTransaction> queued =
      apply_outputs(due, context_.state, context_.host.console);
  // The outputs of later waves may have strings that nothing else refers to yet.
  if (outputs_.empty()) context_.state.world.clean_up();
  for (const auto& [transaction, caller] : queued)
    TransactionRunner(runner_).run(transaction, caller);
}

}  // namespace holm::kernel
