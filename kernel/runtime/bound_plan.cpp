#include "kernel/runtime/bound_plan.hpp"

#include <algorithm>
#include <set>

namespace holm::kernel {
namespace {

void add_seats(const BoundSystem& system, std::set<const BoundSystem*>& seen,
               std::vector<Seat*>& seats) {
  if (!seen.insert(&system).second) return;
  if (std::ranges::count(seats, &system.seat()) == 0) seats.push_back(&system.seat());
  for (const BoundSystem* callee : system.callees) {
    if (callee != nullptr) add_seats(*callee, seen, seats);
  }
}

}  // namespace

BoundPlan::BoundPlan(const ecs::Plan& plan, GameState& state, Seats& seats, Runner& runner)
    : state_(state), seats_(seats), runner_(runner) {
  std::vector<BoundSystem*> bound;
  std::set<const ecs::Cursor*> cursors;
  for (Seat& seat : seats) {
    for (int id = 0; id < seat.plugin->declared()->systems_size(); ++id) {
      const auto& member = plan.composition.members[bound.size()];
      bound.push_back(member.runs() ? &systems_.emplace_back(member, id, seat, state) : nullptr);
      if (member.runs())
        cursors.insert(bound.back()->cursors().begin(), bound.back()->cursors().end());
    }
    seat.grant(state.world);
  }
  // A save or a swap may have left the cursors of systems that this game lacks.
  state.world.feeds().close_if([&](const ecs::Cursor& cursor) {
    return !cursors.contains(&cursor) && cursor.reader != kToolReader;
  });
  bind_asks(plan, bound);

  const auto bind = [&](const std::vector<ecs::Wave>& waves, std::vector<Wave>& to) {
    for (const ecs::Wave& wave : waves) {
      to.emplace_back();
      for (const std::size_t system : wave.systems) to.back().push_back(bound[system]);
    }
  };
  bind(plan.start, start_);
  bind(plan.tick, tick_);
  bind(plan.frame, frame_);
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
    add_seats(system, seen, system.seats);
  }
}

void BoundPlan::run_start_hooks() {
  for (const Wave& wave : start_) {
    const ecs::System& hook = wave.front()->declaration();
    if (!loaded_runs_.contains(hook.name) && !loaded_runs_.contains(hook.replaces)) run(wave);
  }
  state_.world.settle();
}

void BoundPlan::run_hooks(Seat& seat, ecs::Trigger trigger) {
  std::vector<BoundSystem*> hooks = seat.hooks(trigger);
  if (trigger == ecs::Trigger::kDispose) std::ranges::reverse(hooks);
  for (BoundSystem* hook : hooks) run(Wave{hook});
}

void BoundPlan::run(const std::vector<Wave>& waves) {
  for (const Wave& wave : waves) run(wave);
  state_.world.settle();
}

std::vector<Job> BoundPlan::run(const Wave& wave) {
  // Every system that may spawn has a lane, whether or not it runs.
  const auto lanes = static_cast<std::uint32_t>(std::ranges::count_if(
      wave, [](const BoundSystem* system) { return system->declaration().commands; }));
  std::uint32_t lane = 0;
  std::vector<Job> jobs;
  for (BoundSystem* system : wave) {
    if (const std::uint64_t lost = system->take_overflow(); lost > 0) {
      runner_.record.lost_events += lost;
      runner_.report_once(system->name() + " is losing events: their backlog is full");
    }
    if (system->is_due()) jobs.push_back({system, {lane, lanes}, system->random()});
    lane += system->declaration().commands ? 1 : 0;
  }
  runner_.run_wave(jobs);
  for (const Queued& queued : apply(jobs)) transact(queued.transaction, queued.caller);
  return jobs;
}

std::vector<BoundPlan::Queued> BoundPlan::apply(std::span<Job> jobs) {
  std::vector<Queued> queued;
  if (jobs.empty()) return queued;
  ecs::World& world = state_.world;
  std::vector<std::uint64_t> spawns(jobs.front().lane.count);
  for (const Job& job : jobs) {
    if (job.output.commands.spawns() > 0) spawns[job.lane.index] = job.output.commands.spawns();
  }
  const std::vector<std::vector<ecs::EntityId>> claimed = world.index().claim(spawns);

  for (Job& job : jobs) {
    std::span<const ecs::EntityId> ids;
    if (job.output.commands.spawns() > 0) ids = claimed[job.lane.index];
    const ecs::Dropped before = world.dropped();
    job.output.commands.apply(world, ids);

    // A command on a dead entity is an ordinary race, and is only counted. These two are mistakes.
    const std::string& name = job.system->name();
    if (world.dropped().cycles > before.cycles)
      runner_.report_once(name + " made an entity its own ancestor; the link is refused");
    if (world.dropped().not_replaced > before.not_replaced) {
      runner_.report_once(name +
                          " added a component that the entity has already; the old value stays, "
                          "unless the system declares that it writes the type");
    }
    for (v1::Transaction& transaction : job.output.transactions)
      queued.push_back({std::move(transaction), name});
    if (job.output.steering) steering.push_back(*job.output.steering);
  }
  world.tidy();
  return queued;
}

void BoundPlan::run_save_hook(Seat& seat) {
  if (seat.plugin->awaits_guest()) return;
  for (Job& job : run(seat.hooks(ecs::Trigger::kSave))) {
    if (job.state == Job::State::kCommitted) seat.saved_state = std::move(job.output.bytes);
  }
}

void BoundPlan::save_to(v1::Save& save) const {
  std::map<std::string, std::string> states = loaded_states_;
  for (const Seat& seat : seats_) {
    if (seat.saved_state) states[seat.plugin->name()] = *seat.saved_state;
  }
  for (auto& [package, state] : states) {
    v1::Save::PrivateState& out = *save.add_states();
    out.set_package(package);
    out.set_state(std::move(state));
  }

  std::map<std::string, std::uint64_t> runs = loaded_runs_;
  for (const BoundSystem& system : systems_) {
    // A start hook that was skipped gets another chance with the next build.
    const ecs::Trigger trigger = system.declaration().trigger;
    if (trigger < ecs::Trigger::kStart ||
        (trigger == ecs::Trigger::kStart && system.committed_runs > 0))
      runs[system.name()] = system.committed_runs;
  }
  for (const auto& [name, count] : runs) {
    v1::Save::SystemState& out = *save.add_systems();
    out.set_name(name);
    out.set_runs(count);
  }
}

void BoundPlan::load_from(const v1::Save& save) {
  for (const auto& system : save.systems()) loaded_runs_[system.name()] = system.runs();
  for (const auto& state : save.states()) loaded_states_[state.package()] = state.state();
  for (BoundSystem& system : systems_) {
    if (loaded_runs_.contains(system.name())) system.committed_runs = loaded_runs_[system.name()];
  }
  for (Seat& seat : seats_) {
    auto state = loaded_states_.extract(seat.plugin->name());
    seat.saved_state = state ? std::optional(std::move(state.mapped())) : std::nullopt;
  }
}

void BoundPlan::reset() {
  loaded_runs_.clear();
  loaded_states_.clear();
  for (BoundSystem& system : systems_) system.committed_runs = 0;
  for (Seat& seat : seats_) {
    seat.saved_state.reset();
    const bool has_state =
        !seat.hooks(ecs::Trigger::kCreate).empty() || !seat.hooks(ecs::Trigger::kLoad).empty();
    if (!seat.hooks(ecs::Trigger::kReset).empty()) {
      run_hooks(seat, ecs::Trigger::kReset);
    } else if (has_state && !seat.is_quarantined()) {
      seat.plugin->pardon();
      runner_.prepare(seat);
    }
  }
}

}  // namespace holm::kernel
