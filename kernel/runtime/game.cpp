#include "kernel/runtime/game.hpp"

#include <algorithm>

#include "kernel/host/wire.hpp"
#include "kernel/runtime/declarations.hpp"
#include "kernel/world/hash.hpp"
#include "kernel/world/suggestion.hpp"

namespace holm::kernel {
namespace {

using std::chrono::steady_clock;

constexpr std::uint32_t kDefaultTickRate = 60;
constexpr double kDefaultDeadline = 2;
constexpr double kDefaultStartup = 10;
constexpr std::chrono::seconds kTimeToExit{2};
constexpr std::uint64_t kTicksBetweenTrims = 64;

std::chrono::nanoseconds duration_or(double seconds, double otherwise) {
  constexpr double kYear = 365.0 * 24 * 3600;
  return std::chrono::round<std::chrono::nanoseconds>(
      std::chrono::duration<double>(seconds > 0 ? std::min(seconds, kYear) : otherwise));
}

v1::PluginStatus status_of(const Seat& seat) {
  v1::PluginStatus status = seat.plugin.status();
  status.set_skipped_runs(seat.skipped_runs);
  return status;
}

}  // namespace

Game::Game(v1::GameSpec spec)
    : spec_(std::move(spec)),
      clock_(spec_.tick_rate() == 0 ? kDefaultTickRate : spec_.tick_rate()),
      moment_{.dt = clock_.tick_seconds(), .seed = spec_.seed()},
      host_({duration_or(spec_.faults().deadline_seconds(), kDefaultDeadline),
             duration_or(spec_.faults().startup_seconds(), kDefaultStartup)},
            control_.service()) {}

Game::~Game() {
  control_.close();
  for (Seat& seat : seats_) seat.plugin.dismiss();
  const Instant deadline = steady_clock::now() + kTimeToExit;
  while (steady_clock::now() < deadline && std::ranges::any_of(seats_, [](const Seat& seat) {
           return seat.plugin.has_live_process();
         })) {
    host_.server.poll(deadline);
  }
}

template <typename Condition>
absl::Status Game::await_plugins(const Condition& is_far_enough) {
  while (!stopping_) {
    Instant deadline = Instant::max();
    bool all_there = true;
    for (Seat& seat : seats_) {
      Plugin& plugin = seat.plugin;
      plugin.poll(steady_clock::now());
      if (plugin.state() == Plugin::State::kQuarantined) {
        return absl::AbortedError("the game cannot start without " + plugin.name());
      }
      deadline = std::min(deadline, plugin.next_deadline());
      all_there &= is_far_enough(plugin);
    }
    if (all_there) return absl::OkStatus();
    host_.server.poll(deadline);
  }
  return absl::CancelledError("stopped before the game began");
}

absl::Status Game::start() {
  for (const v1::PluginSpec& plugin : spec_.plugins()) {
    seats_.emplace_back(plugin, host_).plugin.start();
  }
  absl::Status status = await_plugins([](const Plugin& each) { return each.hello().has_value(); });
  if (!status.ok()) return status;
  absl::StatusOr<ecs::Registry> registry = gather_types(spec_, seats_);
  if (!registry.ok()) return registry.status();

  v1::Welcome& welcome = *welcome_.mutable_welcome();
  welcome.set_version(kProtocolVersion);
  for (ecs::TypeId id = 0; id < registry->size(); ++id) {
    *welcome.add_catalogue() = to_wire(registry->type(id));
  }
  for (Seat& seat : seats_) seat.plugin.set_welcome(welcome_);
  status = await_plugins([](const Plugin& each) { return each.declared().has_value(); });
  if (!status.ok()) return status;
  absl::StatusOr<std::vector<ecs::System>> systems = gather_systems(seats_, *registry);
  if (!systems.ok() || spec_.declare_only()) return systems.status();

  world_.emplace(*std::move(registry), !spec_.faults().no_rollback());
  return begin_world(*std::move(systems));
}

absl::Status Game::begin_world(std::vector<ecs::System> systems) {
  const absl::StatusOr<ecs::Plan> plan = ecs::make_plan(systems, plan_rules(spec_));
  if (!plan.ok()) return plan.status();
  for (Seat& seat : seats_) {
    for (int id = 0; id < seat.plugin.declared()->systems_size(); ++id) {
      systems_.emplace_back(std::move(systems[systems_.size()]), id, seat, *world_);
    }
    seat.grant(*world_);
  }
  const auto bind = [&](const std::vector<ecs::Wave>& waves) {
    Waves bound;
    for (const ecs::Wave& wave : waves) {
      bound.emplace_back();
      for (const std::size_t system : wave.systems) bound.back().push_back(&systems_[system]);
    }
    return bound;
  };
  waves_ = bind(plan->tick);

  // The cursors are open by now, so the scene's components count as added.
  const absl::Status status =
      ecs::spawn_scene(*world_, from_wire(std::move(*spec_.mutable_scene())));
  if (!status.ok()) {
    return absl::InvalidArgumentError("the scene does not fit: " + std::string(status.message()));
  }
  runner_.emplace(host_, *world_, seats_, spec_.jobs());
  run(bind(plan->start));
  return absl::OkStatus();
}

void Game::run(const Waves& waves) {
  for (const auto& wave : waves) runner_->run(wave, moment_);
  world_->settle();
}

void Game::tick() {
  run(waves_);
  if (++moment_.tick % kTicksBetweenTrims == 0) {
    for (Seat& seat : seats_) seat.trim_outbox();
  }
}

void Game::wait(Instant deadline) {
  do {
    control_.serve();
    runner_->tend(stopping_ ? Instant() : deadline, moment_);
  } while (!stopping_ && steady_clock::now() < deadline);
}

v1::Outcome Game::finish() {
  v1::Outcome outcome;
  if (!spec_.declare_only()) {
    *outcome.mutable_status() = status();
    if (spec_.return_world()) *outcome.mutable_world() = to_wire(ecs::select(*world_, {}));
    return outcome;
  }
  for (const Seat& seat : seats_) {
    v1::Declarations& declarations = *outcome.add_declarations();
    declarations.set_package(seat.plugin.name());
    declarations.set_language(seat.plugin.hello()->language());
    *declarations.mutable_types() = seat.plugin.hello()->types();
    *declarations.mutable_systems() = seat.plugin.declared()->systems();
  }
  return outcome;
}

v1::GameStatus Game::status() {
  v1::GameStatus status;
  status.set_tick(moment_.tick);
  status.set_hash(ecs::world_hash(*world_));
  status.set_entities(world_->index().living());
  for (const Seat& seat : seats_) *status.add_plugins() = status_of(seat);
  status.set_dropped_commands(world_->dropped().total());
  status.set_lost_events(runner_->lost_events());
  status.set_dropped_seconds(std::chrono::duration<double>(clock_.dropped()).count());
  return status;
}

absl::StatusOr<v1::Snapshot> Game::query(const std::vector<std::string>& types) {
  const ecs::Registry& registry = world_->registry();
  std::vector<ecs::TypeId> ids;
  for (const std::string& name : types) {
    const absl::StatusOr<ecs::TypeId> id = registry.find_typed(name);
    if (!id.ok()) return absl::InvalidArgumentError(id.status().message());
    if (registry.type(*id).role == ecs::Role::kEvent) {
      return absl::InvalidArgumentError(registry.type(*id).name +
                                        " is an event; ask for components or resources");
    }
    ids.push_back(*id);
  }
  return to_wire(ecs::select(*world_, ids));
}

absl::StatusOr<v1::PluginStatus> Game::restart(const std::string& plugin) {
  std::vector<std::string> names;
  for (const Seat& seat : seats_) names.push_back(seat.plugin.name());
  const auto found = std::ranges::find(names, plugin);
  if (found == names.end()) {
    return absl::NotFoundError("no plugin \"" + plugin + '"' + ecs::suggestion(plugin, names));
  }
  Seat& seat = seats_[found - names.begin()];
  for (BoundSystem& system : systems_) {
    if (&system.seat() == &seat) system.skips_in_a_row = 0;
  }
  seat.plugin.pardon();
  while (seat.plugin.state() == Plugin::State::kStarting && !stopping_) {
    runner_->tend(Instant::max(), moment_);
  }
  if (seat.plugin.state() == Plugin::State::kIdle) return status_of(seat);
  return absl::AbortedError(plugin + " did not start; the game's output says why");
}

void Game::request_stop() {
  stopping_ = true;
  wake();
}

}  // namespace holm::kernel
