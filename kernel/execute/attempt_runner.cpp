#include "kernel/execute/attempt_runner.hpp"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace holm::kernel {

AttemptRunner::AttemptRunner(RunContext& context, FailurePolicy& policy, bool is_verifying)
    : context_(context),
      policy_(policy),
      is_verifying_(is_verifying),
      dispatcher_(context),
      audit_(context.state.world, is_verifying) {}

void AttemptRunner::attempt(std::span<Job> jobs, std::size_t first, std::size_t count,
                            std::size_t limit) {
  const std::span<Job> dispatched = jobs.subspan(first, count);
  dispatcher_.dispatch(dispatched, limit);
  undo_stray_writes(dispatched, jobs);
  if (!context_.instruments.checker || has_failures()) return;
  for (const Job& job : dispatched) {
    if (job.state == Job::State::kAnswered) context_.instruments.checker->after(job);
  }
}

// What a failed plugin could write is left to roll_back_failures(), which rolls all of it back.
void AttemptRunner::undo_stray_writes(std::span<Job> dispatched, std::span<const Job> group) {
  ecs::TypeSet types;
  std::vector<Job*> answered;
  for (Job& job : dispatched) {
    if (job.state != Job::State::kAnswered) continue;
    answered.push_back(&job);
    for (const PluginSlot* slot : job.system->slots) {
      for (const ecs::TypeId type : slot->writes) ecs::insert(types, type);
    }
  }
  for (const Failure& failure : dispatcher_.failures) {
    for (const ecs::TypeId type : writable_by(failure)) std::erase(types, type);
  }
  if (types.empty()) return;
  std::vector<ecs::ColumnRef> given;
  for (const Job& job : group) {
    for (std::size_t nth = 0; job.state == Job::State::kAnswered && nth <= job.last_finished;
         ++nth) {
      const std::vector<ecs::ColumnRef>& written = job.nth_system(nth).written();
      if (nth == 0 || written != job.nth_system(nth - 1).written())
        given.insert(given.end(), written.begin(), written.end());
    }
  }

  for (const ecs::TypeId type : audit_.undo_stray_writes(types, std::move(given))) {
    std::vector<std::string> systems;
    for (Job* job : answered) {
      const auto reaches = [&](const PluginSlot* slot) {
        return std::ranges::binary_search(slot->writes, type);
      };
      if (std::ranges::any_of(job->system->slots, reaches)) {
        job->system->slot().has_strayed = job->is_split = true;
        for (std::size_t nth = 0; nth <= job->last_finished; ++nth)
          systems.push_back(job->nth_system(nth).name());
      }
      job->is_void |= (answered.size() > 1 || job->last_finished > 0) &&
                      job->any_finished([&](const BoundSystem& system) {
                        return std::ranges::binary_search(system.footprint().touches, type);
                      });
    }
    report_finding(absl::StrJoin(systems, " or "),
                   "writes to " + context_.state.world.registry().type(type).name +
                       " where its declaration does not reach; that write is undone");
  }
}

void AttemptRunner::undo_unreported_writes(const BoundSystem& system) {
  for (const ecs::TypeId type : audit_.undo_stray_writes(system.footprint().writes, {})) {
    system.slot().has_strayed = true;
    report_finding(system.name(), "writes to a row of " +
                                      context_.state.world.registry().type(type).name +
                                      " that it did not get; that write is undone");
  }
}

void AttemptRunner::poll(Instant deadline) {
  dispatcher_.poll(deadline);
  roll_back_failures({});
}

void AttemptRunner::fail(PluginSlot& slot, std::string cause) {
  dispatcher_.fail(slot, std::move(cause));
  roll_back_failures({});
}

ecs::TypeSet AttemptRunner::writable_by(const Failure& failure) const {
  ecs::TypeSet types;
  const Fault& fault = failure.fault;
  for (ecs::TypeId type = 0; fault.had_segments && type < context_.state.world.registry().size();
       ++type) {
    const bool reachable =
        fault.mapped_too_much || std::ranges::binary_search(failure.slot->writes, type);
    if (reachable && context_.state.world.can_roll_back(type)) types.push_back(type);
  }
  return types;
}

void AttemptRunner::roll_back_failures(std::span<Job> jobs, bool undo_all, bool was_parallel) {
  std::vector<Failure> failures = std::exchange(dispatcher_.failures, {});
  std::vector<ecs::TypeSet> writable;
  ecs::TypeSet undone;
  for (const Failure& failure : failures) {
    for (const ecs::TypeId type : writable.emplace_back(writable_by(failure)))
      ecs::insert(undone, type);
  }
  // No other run of a wave touches what a run writes, so undoing one spreads no further.
  for (Job& job : jobs) {
    if (job.state == Job::State::kLost) job.state = Job::State::kWaiting;
    const auto touches_undone = [&](const BoundSystem& system) {
      return ecs::intersect(system.footprint().touches, undone).has_value();
    };
    if (job.state != Job::State::kAnswered ||
        !(undo_all || job.is_void || (!undone.empty() && job.any_finished(touches_undone))))
      continue;
    for (std::size_t nth = 0; nth <= job.last_finished; ++nth) {
      for (const ecs::TypeId type : job.nth_system(nth).footprint().writes)
        ecs::insert(undone, type);
    }
    job.output = {};
    job.state = Job::State::kWaiting;
  }
  for (const ecs::TypeId type : undone) context_.state.world.roll_back(type);

  // A run that may have read another plugin's stray writes is not to blame.
  for (std::size_t i = 0; i < failures.size(); ++i) {
    bool excused = failures[i].was_void;
    for (std::size_t other = 0; failures[i].job != nullptr && other < failures.size(); ++other) {
      const bool independent = other != i && (was_parallel || failures[other].job == nullptr);
      excused |=
          independent && ecs::intersect(failures[i].system->footprint().touches, writable[other]);
    }
    policy_.count_failure(failures[i], excused);
    // Without rollback the earlier runs of a batch have kept their writes, and must not be
    // repeated.
    if (failures[i].earlier_runs > 0 && !context_.state.world.has_rollback()) {
      failures[i].job->last_finished = failures[i].earlier_runs - 1;
      failures[i].job->state = Job::State::kAnswered;
    }
  }
  policy_.report_quarantines();
}

void AttemptRunner::report_finding(const std::string& systems, const std::string& finding) {
  if (!findings_.insert(systems + finding).second) return;
  context_.host.console.report(absl::StrCat(is_verifying_ ? "verify: " : "", systems, " at tick ",
                                            context_.state.tick, " ", finding));
}

}  // namespace holm::kernel
