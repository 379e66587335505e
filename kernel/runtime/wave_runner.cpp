#include "kernel/runtime/wave_runner.hpp"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"

namespace holm::kernel {

WaveRunner::WaveRunner(Host& host, ecs::World& world, std::deque<Seat>& seats, std::uint32_t jobs)
    : host_(host),
      world_(world),
      seats_(seats),
      most_at_once_(jobs == 0 ? std::numeric_limits<std::size_t>::max() : jobs) {}

void WaveRunner::run(std::span<BoundSystem* const> wave, const Moment& moment) {
  // Every system that may spawn has a lane, whether or not it runs.
  const auto lanes = static_cast<std::uint32_t>(std::ranges::count_if(
      wave, [](const BoundSystem* system) { return system->declaration().commands; }));
  std::uint32_t lane = 0;
  for (BoundSystem* system : wave) {
    if (const std::uint64_t lost = system->take_overflow(); lost > 0) {
      lost_events_ += lost;
      report_once(system->declaration().name + " is losing events: their backlog is full");
    }
    if (system->is_due()) jobs_.push_back({system, {lane, lanes}});
    lane += system->declaration().commands ? 1 : 0;
  }
  if (jobs_.empty()) return;

  std::size_t limit = most_at_once_;
  while (true) {
    collect();
    if (!casualties_.empty()) limit = 1;
    if (count(Job::State::kRunning) == 0) reckon(moment);
    if (casualties_.empty()) dispatch(moment, limit);
    if (count(Job::State::kWaiting) + count(Job::State::kRunning) == 0) break;
    world_.settle();
    wait(Instant::max());
  }
  apply_commands();
  jobs_.clear();
}

void WaveRunner::tend(Instant deadline, const Moment& moment) {
  wait(deadline);
  collect();
  reckon(moment);
}

std::size_t WaveRunner::count(Job::State state) const {
  return static_cast<std::size_t>(std::ranges::count(jobs_, state, &Job::state));
}

void WaveRunner::dispatch(const Moment& moment, std::size_t limit) {
  std::size_t running = count(Job::State::kRunning);
  for (Job& job : jobs_) {
    if (job.state != Job::State::kWaiting) continue;
    Seat& seat = job.system->seat();
    if (seat.plugin.state() == Plugin::State::kDown) seat.plugin.start();
    if (note_quarantine(seat)) job.state = Job::State::kSkipped;
    if (seat.plugin.state() != Plugin::State::kIdle || running >= limit) continue;
    // A process has not been seen to keep to its grants until it has answered once.
    if (!seat.plugin.has_segments()) world_.settle();
    world_.settle(seat.writes);
    job.system->call(moment, job.lane);
    job.state = Job::State::kRunning;
    ++running;
  }
}

void WaveRunner::wait(Instant deadline) {
  for (const Seat& seat : seats_) deadline = std::min(deadline, seat.plugin.next_deadline());
  host_.server.poll(deadline);
}

void WaveRunner::collect() {
  const Instant now = std::chrono::steady_clock::now();
  // An answer that came in time may still be unread, if the kernel itself was held up.
  if (std::ranges::any_of(seats_, [&](const Seat& seat) {
        return seat.plugin.next_deadline() <= now && seat.plugin.has_live_process();
      })) {
    host_.server.drain();
  }
  for (Seat& seat : seats_) collect(seat, now);
}

void WaveRunner::collect(Seat& seat, Instant now) {
  Plugin::Event event = seat.plugin.poll(now);
  note_quarantine(seat);
  if (std::holds_alternative<std::monostate>(event)) return;

  const auto found = std::ranges::find_if(jobs_, [&](const Job& job) {
    return job.state == Job::State::kRunning && &job.system->seat() == &seat;
  });
  Job* const job = found == jobs_.end() ? nullptr : &*found;
  if (const auto* done = std::get_if<const v1::Done*>(&event)) {
    absl::StatusOr<ecs::CommandList> commands = job->system->receive(**done, job->lane);
    if (commands.ok()) {
      job->commands = *std::move(commands);
      job->state = Job::State::kAnswered;
      return;
    }
    event = seat.plugin.fail(absl::StrCat("passed ", commands.status().message()));
  }
  if (job != nullptr) job->state = Job::State::kFailed;
  const Fault& fault = std::get<Fault>(event);
  casualties_.push_back({&seat, job, fault, tainted_by(seat, fault)});
}

ecs::TypeSet WaveRunner::tainted_by(const Seat& seat, const Fault& fault) const {
  ecs::TypeSet tainted;
  for (ecs::TypeId type = 0; fault.had_segments && type < world_.registry().size(); ++type) {
    const bool reachable = fault.overreached || std::ranges::binary_search(seat.writes, type);
    if (reachable && world_.can_roll_back(type)) tainted.push_back(type);
  }
  return tainted;
}

void WaveRunner::reckon(const Moment& moment) {
  ecs::TypeSet undone;
  for (const Casualty& casualty : casualties_) {
    for (const ecs::TypeId type : casualty.tainted) ecs::insert(undone, type);
  }
  // No other run of the wave touches what a run writes, so undoing one spreads no further.
  for (Job& job : jobs_) {
    const ecs::Footprint& footprint = job.system->footprint();
    if (job.state != Job::State::kAnswered || !ecs::intersect(footprint.touches, undone)) continue;
    for (const ecs::TypeId type : footprint.writes) ecs::insert(undone, type);
    job.commands = {};
    job.state = Job::State::kWaiting;
  }
  for (const ecs::TypeId type : undone) world_.roll_back(type);

  for (Job& job : jobs_) {
    if (job.state != Job::State::kAnswered) continue;
    job.system->commit();
    job.state = Job::State::kCommitted;
  }
  for (const Casualty& casualty : casualties_) judge(casualty, moment);
  casualties_.clear();
}

void WaveRunner::judge(const Casualty& casualty, const Moment& moment) {
  Plugin& plugin = casualty.seat->plugin;
  if (casualty.job == nullptr) {
    host_.console.report(absl::StrCat(plugin.name(), " ", casualty.fault.cause,
                                      " between runs, at tick ", moment.tick));
    return;
  }
  Job& job = *casualty.job;
  BoundSystem& system = *job.system;
  // A run that may have read another plugin's stray writes is not to blame.
  const bool excused = std::ranges::any_of(casualties_, [&](const Casualty& other) {
    return &other != &casualty && ecs::intersect(system.footprint().touches, other.tainted);
  });
  if (!excused) job.failures += casualty.fault.missed_deadline ? kAttempts : 1;

  std::string message =
      absl::StrCat(system.declaration().name, " at tick ", moment.tick, " ", casualty.fault.cause,
                   world_.has_rollback() ? "; rolled back" : "; its writes stay (rollback is off)");
  if (job.failures < kAttempts) {
    job.state = Job::State::kWaiting;
    host_.console.report(message + ", trying again");
    return;
  }
  job.state = Job::State::kSkipped;
  has_given_up_ = true;
  message += ", and the run is skipped";
  if (const std::uint64_t lost = system.skip(); lost > 0) {
    lost_events_ += lost;
    absl::StrAppend(&message, "; ", lost, lost == 1 ? " event is" : " events are", " lost");
  }
  host_.console.report(message);
  if (system.skips_in_a_row >= kSkipsToQuarantine) {
    plugin.quarantine();
    note_quarantine(*casualty.seat);
  }
}

bool WaveRunner::note_quarantine(Seat& seat) {
  const bool quarantined = seat.plugin.state() == Plugin::State::kQuarantined;
  if (!std::exchange(seat.quarantine_is_reported, quarantined) && quarantined) {
    has_given_up_ = true;
    host_.console.report(absl::StrCat(
        seat.plugin.name(),
        " is quarantined: its data stays, and its systems do not run until `holm restart ",
        seat.plugin.name(), "`"));
  }
  return quarantined;
}

void WaveRunner::apply_commands() {
  std::vector<std::uint64_t> spawns(jobs_.front().lane.count);
  for (const Job& job : jobs_) {
    if (job.commands.spawns() > 0) spawns[job.lane.index] = job.commands.spawns();
  }
  const std::vector<std::vector<ecs::EntityId>> claimed = world_.index().claim(spawns);
  for (const Job& job : jobs_) {
    std::span<const ecs::EntityId> ids;
    if (job.commands.spawns() > 0) ids = claimed[job.lane.index];
    const ecs::Dropped before = world_.dropped();
    job.commands.apply(world_, ids);
    report_losses(*job.system, before);
  }
  world_.tidy();
}

// A command on a dead entity is an ordinary race, and is only counted. These two are mistakes.
void WaveRunner::report_losses(BoundSystem& system, const ecs::Dropped& before) {
  const std::string& name = system.declaration().name;
  if (world_.dropped().cycles > before.cycles) {
    report_once(name + " made an entity its own ancestor; the link is refused");
  }
  if (world_.dropped().not_replaced > before.not_replaced) {
    report_once(name +
                " added a component that the entity has already; the old value stays, unless the "
                "system declares that it writes the type");
  }
}

void WaveRunner::report_once(const std::string& message) {
  if (reported_.insert(message).second) host_.console.report(message);
}

}  // namespace holm::kernel
