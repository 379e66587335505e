#include "kernel/runtime/bound_plan.hpp"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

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

// From each former name of a package that the game does not have, the oldest last.
void for_each_rename(const Seats& seats,
                     absl::FunctionRef<void(const std::string&, const std::string&)> rename) {
  for (const Seat& seat : seats) {
    for (const std::string& former : seat.plugin->spec().former_names()) {
      if (find_seat(seats, former) == nullptr) rename(former, seat.plugin->name());
    }
  }
}

}  // namespace

BoundPlan::BoundPlan(const ecs::Plan& plan, GameState& state, Seats& seats, Runner& runner)
    : state_(state), seats_(seats), runner_(runner) {
  for_each_rename(seats, [&](const std::string& from, const std::string& to) {
    state.world.feeds().rename_package(from, to);
  });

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
  for (const ecs::Wave& wave : plan.start) {
    const ecs::System& hook = plan.composition.members[wave.systems.front()].system;
    StartHook& added = start_.emplace_back(
        StartHook{bound[wave.systems.front()], {ecs::start_key(plan.composition, hook)}});
    for (const ecs::Composition::Member& member : plan.composition.members) {
      if (member.system.name == hook.replaces)
        added.keys.push_back(ecs::start_key(plan.composition, member.system));
    }
  }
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

absl::Status BoundPlan::run_start_hooks() {
  const auto has_run = [&](const std::string& key) { return loaded_runs_.contains(key); };
  for (const auto& [system, keys] : start_) {
    if (std::ranges::any_of(keys, has_run)) continue;
    const std::vector<Job> jobs = run(Wave{system});
    if (jobs.front().state != Job::State::kCommitted)
      return absl::AbortedError(jobs.front().reason);
    loaded_runs_[keys.front()] = 1;
  }
  state_.world.settle();
  return absl::OkStatus();
}

void BoundPlan::run_hooks(Seat& seat, ecs::Trigger trigger) {
  std::vector<BoundSystem*> hooks = seat.hooks(trigger);
  if (trigger == ecs::Trigger::kDispose) std::ranges::reverse(hooks);
  for (BoundSystem* hook : hooks) run(Wave{hook});
}

bool BoundPlan::has_failed_trial() const {
  return std::ranges::any_of(seats_, [](const Seat& seat) { return !seat.verdict().ok(); });
}

bool BoundPlan::run(Part part, std::set<std::string>& done) {
  const std::span<const Wave> waves = part == Part::kTick ? tick_ : frame_;
  std::vector<Job> jobs;
  std::size_t played = 0;
  for (; played < waves.size() && !has_failed_trial(); ++played) jobs = run(waves[played], done);
  state_.world.settle();
  if (!has_failed_trial()) return true;

  for (const Wave& wave : waves.first(played)) {
    for (const BoundSystem* system : wave)
      done.insert({system->name(), system->declaration().replaces});
  }
  for (const Job& job : jobs) {
    if (job.state != Job::State::kSkipped || !job.system->seat().is_on_trial) continue;
    done.erase(job.system->name());
    done.erase(job.system->declaration().replaces);
  }
  return false;
}

std::vector<Job> BoundPlan::run(const Wave& wave, const std::set<std::string>& done) {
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
    if (system->is_due() && !done.contains(system->name()))
      jobs.push_back({system, {lane, lanes}, system->random()});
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

    report_mistakes(job, before);
    for (v1::Transaction& transaction : job.output.transactions)
      queued.push_back({std::move(transaction), job.system->name()});
    if (job.state != Job::State::kCommitted) continue;
    if (!job.asked.posts().empty()) state_.steering.push_back(job.asked);
    if (job.output.steering) state_.steering.push_back(*std::move(job.output.steering));
  }
  world.tidy();
  return queued;
}

// A command on a dead entity is an ordinary race, and is only counted.
void BoundPlan::report_mistakes(const Job& job, const ecs::Dropped& before) {
  const ecs::World& world = state_.world;
  const std::string& name = job.system->name();
  if (world.dropped().cycles > before.cycles)
    runner_.report_once(name + " made an entity its own ancestor; the link is refused");
  if (world.dropped().not_replaced > before.not_replaced) {
    runner_.report_once(name +
                        " added a component that the entity has already; the old value stays, "
                        "unless the system declares that it writes the type");
  }
  for (const ecs::Scene* scene : job.output.commands.scenes()) {
    std::set<std::string> resources;
    for (const ecs::TypeId type : scene->resources())
      resources.insert(world.registry().type(type).name);
    if (resources.empty()) continue;
    runner_.report_once(absl::StrCat(
        name, " spawned the scene \"", state_.scene_names[scene - state_.scenes.data()],
        "\" without its resources ", absl::StrJoin(resources, ", "),
        "; a spawn sets none, so set them in the system, or remove them from the scene"));
  }
}

absl::Status BoundPlan::run_save_hook(Seat& seat) {
  const Wave hooks = seat.hooks(ecs::Trigger::kSave);
  if (hooks.empty()) return absl::OkStatus();
  const std::string& name = seat.plugin->name();
  if (seat.plugin->awaits_guest())
    return absl::AbortedError(name + " has private state, and no process to give it");
  if (seat.is_quarantined()) {
    return absl::AbortedError(absl::StrCat(
        name, " has private state, and is quarantined; `holm restart ", name, "` lets it save"));
  }
  std::vector<Job> jobs = run(hooks);
  if (jobs.front().state != Job::State::kCommitted) return absl::AbortedError(jobs.front().reason);
  seat.saved_state = std::move(jobs.front().output.bytes);
  return absl::OkStatus();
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
    if (!ecs::is_hook(system.declaration().trigger)) runs[system.name()] = system.committed_runs;
  }
  for (const auto& [name, count] : runs) {
    v1::Save::SystemState& out = *save.add_systems();
    out.set_name(name);
    out.set_runs(count);
  }
}

// What the package has from a time without `formerly` gives way, as its values do.
void BoundPlan::follow_renames() {
  for_each_rename(seats_, [&](const std::string& from, const std::string& to) {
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
  follow_renames();
  for (const std::string& doubt : ecs::match_start_hooks(composition, loaded_runs_))
    runner_.report(doubt);
  for (BoundSystem& system : systems_) {
    if (!ecs::is_hook(system.declaration().trigger) && loaded_runs_.contains(system.name()))
      system.committed_runs = loaded_runs_[system.name()];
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
    if (!seat.hooks(ecs::Trigger::kReset).empty() && !seat.is_quarantined()) {
      run_hooks(seat, ecs::Trigger::kReset);
    } else if (has_state || seat.is_quarantined()) {
      seat.restart();
      runner_.prepare(seat);
    }
  }
}

}  // namespace holm::kernel
