#include "kernel/runtime/runner.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/files/capsule_file.hpp"

namespace holm::kernel {
namespace {

using State = Job::State;

bool is_waiting(const Job& job) { return job.state == State::kWaiting; }

}  // namespace

Runner::Runner(Host& host, GameState& state, Seats& seats, Trace& trace, Settings settings)
    : host_(host),
      state_(state),
      seats_(seats),
      settings_(std::move(settings)),
      dispatcher_(host, state, seats, trace, !settings_.capsules.empty(), settings_.while_held),
      audit_(state.world, settings_.verify) {}

void Runner::run_wave(std::span<Job> jobs) {
  if (!settings_.verify) return complete(jobs);
  // Each right after its rehearsal, so that both see any stray write of the runs before.
  for (Job& job : jobs) {
    rehearse({&job, 1});
    complete({&job, 1});
  }
}

void Runner::complete(std::span<Job> jobs) {
  std::size_t limit = settings_.most_at_once;
  // After a stray write, which the next run must not see.
  bool audits_each = false;
  while (std::ranges::any_of(jobs, is_waiting)) {
    if (!are_prepared(jobs)) {
      prepare(jobs);
      continue;
    }
    const auto next =
        static_cast<std::size_t>(std::ranges::find_if(jobs, is_waiting) - jobs.begin());
    const bool was_parallel = limit > 1 && !audits_each && jobs.size() > 1;
    fly(jobs, next, audits_each ? 1 : jobs.size() - next, limit);
    audits_each |= std::ranges::any_of(jobs, &Job::is_void);
    if (!dispatcher_.casualties.empty()) limit = 1;
    reckon(jobs, false, was_parallel);
    for (Job& job : jobs) {
      if (job.state == State::kAnswered) commit(job);
    }
    for (Job& job : jobs) {
      if (job.state == State::kFailed) leave_out_failing_events(job);
    }
  }
}

void Runner::commit(Job& job) {
  BoundSystem& system = *job.system;
  const bool loses_events = job.events && !job.events->left_out.empty();
  if (loses_events) {
    host_.console.report(
        absl::StrCat(system.name(), " at tick ", state_.tick,
                     " goes on without the events that it fails on", lose(system, *job.events)),
        system.seat().plugin->name());
  }
  system.commit(job.events);
  job.state = State::kCommitted;
  if (!loses_events) return;
  count_skip(system);
  if (system.unread_events() == 0) system.skips_in_a_row = 0;
}

const Job* Runner::run_transaction(std::span<Job> jobs) {
  if (settings_.verify) rehearse(jobs);
  while (true) {
    const auto skipped = std::ranges::find(jobs, State::kSkipped, &Job::state);
    if (skipped != jobs.end()) return &*skipped;
    const auto next = std::ranges::find_if(jobs, is_waiting);
    if (next == jobs.end()) break;
    if (!are_prepared(jobs)) {
      reckon(jobs, true);
      prepare(jobs);
      continue;
    }
    fly(jobs, static_cast<std::size_t>(next - jobs.begin()), 1, 1);
    const bool faulted = !dispatcher_.casualties.empty() || next->is_void;
    const bool refused = !faulted && next->output.refusal;
    if (refused) next->reason = *next->output.refusal;
    reckon(jobs, faulted || refused);
    if (refused) return &*next;
  }
  for (Job& job : jobs) commit(job);
  return nullptr;
}

void Runner::fly(std::span<Job> jobs, std::size_t first, std::size_t count, std::size_t limit) {
  const std::span<Job> flown = jobs.subspan(first, count);
  dispatcher_.fly(flown, limit);
  undo_stray_writes(flown, jobs);
  if (!settings_.verify || !dispatcher_.casualties.empty()) return;
  for (const Job& job : flown) {
    if (job.state == State::kAnswered) compare(job);
  }
}

// What a failed plugin could write is left to reckon(), which rolls all of it back.
void Runner::undo_stray_writes(std::span<Job> flown, std::span<const Job> group) {
  ecs::TypeSet types;
  std::vector<Job*> answered;
  for (Job& job : flown) {
    if (job.state != State::kAnswered) continue;
    answered.push_back(&job);
    for (const Seat* seat : job.system->seats) {
      for (const ecs::TypeId type : seat->writes) ecs::insert(types, type);
    }
  }
  for (const Casualty& casualty : dispatcher_.casualties) {
    for (const ecs::TypeId type : tainted_by(casualty)) std::erase(types, type);
  }
  if (types.empty()) return;
  std::vector<ecs::ColumnRef> given;
  for (const Job& job : group) {
    if (job.state == State::kAnswered)
      std::ranges::copy(job.system->written(), std::back_inserter(given));
  }

  for (const ecs::TypeId type : audit_.undo_stray_writes(types, std::move(given))) {
    std::vector<std::string> suspects;
    for (Job* job : answered) {
      const auto reaches = [&](const Seat* seat) {
        return std::ranges::binary_search(seat->writes, type);
      };
      if (std::ranges::any_of(job->system->seats, reaches)) suspects.push_back(job->system->name());
      job->is_void |=
          answered.size() > 1 && std::ranges::binary_search(job->system->footprint().touches, type);
    }
    accuse(absl::StrJoin(suspects, " or "),
           "writes to " + state_.world.registry().type(type).name +
               " where its declaration does not reach; that write is undone");
  }
}

// A quarantined plugin that is only asked needs no process: the answer is that there is none.
bool Runner::are_prepared(std::span<const Job> jobs) {
  return std::ranges::all_of(jobs, [](const Job& job) {
    return !is_waiting(job) || (job.system->seat().is_prepared() &&
                                std::ranges::all_of(job.system->seats, [](const Seat* seat) {
                                  return seat->is_prepared() || seat->is_quarantined();
                                }));
  });
}

void Runner::prepare(std::span<Job> jobs) {
  // Only the run that is next in line can be said to make no progress.
  const auto next = std::ranges::find_if(jobs, is_waiting);
  if (next != jobs.end()) ++next->repeats;
  for (Job& job : jobs) {
    if (!is_waiting(job)) continue;
    Seat& own = job.system->seat();
    if (own.is_quarantined()) {
      job.state = State::kSkipped;
      job.reason = own.plugin->name() + " is quarantined";
    } else if (job.repeats > kMostRepeats) {
      skip(job, *job.system,
           absl::StrCat(job.system->name(), " at tick ", state_.tick, " was held up by ",
                        kMostRepeats, " faults in a row"),
           /*is_own_fault=*/false);
    } else {
      for (Seat* seat : job.system->seats) prepare(*seat);
    }
  }
}

void Runner::tend(Instant deadline) {
  dispatcher_.tend(deadline);
  reckon({});
}

void Runner::fail(Seat& seat, std::string cause) {
  dispatcher_.fail(seat, std::move(cause));
  reckon({});
}

ecs::TypeSet Runner::tainted_by(const Casualty& casualty) const {
  ecs::TypeSet tainted;
  const Fault& fault = casualty.fault;
  for (ecs::TypeId type = 0; fault.had_segments && type < state_.world.registry().size(); ++type) {
    const bool reachable =
        fault.overreached || std::ranges::binary_search(casualty.seat->writes, type);
    if (reachable && state_.world.can_roll_back(type)) tainted.push_back(type);
  }
  return tainted;
}

void Runner::reckon(std::span<Job> jobs, bool undo_all, bool was_parallel) {
  std::vector<Casualty> casualties = std::exchange(dispatcher_.casualties, {});
  std::vector<ecs::TypeSet> tainted;
  ecs::TypeSet undone;
  for (const Casualty& casualty : casualties) {
    for (const ecs::TypeId type : tainted.emplace_back(tainted_by(casualty)))
      ecs::insert(undone, type);
  }
  // No other run of a wave touches what a run writes, so undoing one spreads no further.
  for (Job& job : jobs) {
    const ecs::Footprint& footprint = job.system->footprint();
    if (job.state == State::kLost) job.state = State::kWaiting;
    if (job.state != State::kAnswered ||
        !(undo_all || job.is_void || ecs::intersect(footprint.touches, undone)))
      continue;
    for (const ecs::TypeId type : footprint.writes) ecs::insert(undone, type);
    job.output = {};
    job.state = State::kWaiting;
  }
  for (const ecs::TypeId type : undone) state_.world.roll_back(type);

  // A run that may have read another plugin's stray writes is not to blame.
  for (std::size_t i = 0; i < casualties.size(); ++i) {
    bool excused = casualties[i].was_misled;
    for (std::size_t other = 0; casualties[i].job != nullptr && other < casualties.size();
         ++other) {
      const bool independent = other != i && (was_parallel || casualties[other].job == nullptr);
      excused |=
          independent && ecs::intersect(casualties[i].culprit->footprint().touches, tainted[other]);
    }
    judge(casualties[i], excused);
  }
  note_quarantines();
}

void Runner::judge(Casualty& casualty, bool excused) {
  const std::string& plugin = casualty.seat->plugin->name();
  if (casualty.job == nullptr) {
    host_.console.report_fault(
        absl::StrCat(plugin, " ", casualty.fault.cause, " between runs, at tick ", state_.tick),
        plugin);
    return;
  }
  BoundSystem& system = *casualty.culprit;
  Job& job = *casualty.job;
  Failures& failures = job.failures[&system];
  if (!excused) ++(casualty.fault.missed_deadline ? failures.missed_deadlines : failures.crashes);
  if (job.is_probe) return;
  const std::string message = absl::StrCat(
      system.name(), " at tick ", state_.tick, " ", casualty.fault.cause,
      state_.world.has_rollback() ? "; rolled back" : "; its writes stay (rollback is off)");
  // A new process lacks the state that a save hook was to give.
  if (!failures.are_final() && system.declaration().trigger != ecs::Trigger::kSave) {
    host_.console.report_fault(message + ", trying again", plugin);
    return;
  }
  // A build on trial loses no event, since the earlier one may handle them all.
  if (&system == job.system && !job.events && system.unread_events() > 0 &&
      !system.seat().is_on_trial) {
    job.state = State::kFailed;
    job.reason = message;
  } else {
    skip(job, system, message, /*is_own_fault=*/true);
  }
  if (casualty.capsule) leave(*std::move(casualty.capsule), system);
}

void Runner::leave(v1::Capsule capsule, const BoundSystem& system) {
  const absl::StatusOr<std::string> path =
      leave_capsule(host_.folder.resolve(host_.folder.follow(settings_.capsules)),
                    absl::StrCat(system.name(), "-", state_.tick), std::move(capsule));
  host_.console.report(
      path.ok() ? "`holm replay` repeats that run from its crash capsule: " + *path
                : absl::StrCat("that run leaves no crash capsule: ", path.status().message()),
      system.seat().plugin->name());
}

// If the system was only asked, the job goes on without its answer.
void Runner::skip(Job& job, BoundSystem& system, const std::string& message, bool is_own_fault) {
  Seat& seat = system.seat();
  const std::string cause = message.substr(0, message.rfind("; rolled back"));
  std::string report = message;
  if (&system == job.system) {
    job.state = State::kSkipped;
    job.reason = ecs::is_hook(system.declaration().trigger) ? cause : message;
  }
  if (seat.is_on_trial && seat.trial_failure.empty()) seat.trial_failure = cause;
  // The earlier build does a run of the plan in its place.
  const bool is_repeated =
      seat.is_on_trial && &system == job.system && ecs::is_planned(system.declaration().trigger);
  if (!is_repeated) report += ", and the run is skipped";
  if (&system == job.system && job.events && job.events->size() == 0) {
    report += lose(system, *job.events);
    system.pass(*job.events);
  }
  is_own_fault ? host_.console.report_fault(report, seat.plugin->name())
               : host_.console.report(report, seat.plugin->name());
  if (!is_repeated) count_skip(system);
}

void Runner::count_skip(BoundSystem& system) {
  record.has_given_up = true;
  ++system.seat().skipped_runs;
  // A plugin that cannot save can still play.
  if (system.declaration().trigger != ecs::Trigger::kSave &&
      ++system.skips_in_a_row >= kSkipsToQuarantine)
    quarantine(system.seat());
}

void Runner::quarantine(Seat& seat) {
  seat.plugin->quarantine();
  note_quarantines();
}

void Runner::note_quarantines() {
  for (Seat& seat : seats_) {
    if (std::exchange(seat.quarantine_is_reported, seat.is_quarantined()) || !seat.is_quarantined())
      continue;
    record.has_given_up = true;
    const std::string& name = seat.plugin->name();
    host_.console.report(
        absl::StrCat(
            name,
            " is quarantined: its data stays, and its systems do not run until `holm restart ",
            name, "`, or a new build"),
        name);
  }
}

void Runner::report_once(const std::string& message) {
  if (reported_.insert(message).second) host_.console.report(message);
}

}  // namespace holm::kernel
