// The parts of a game that run: its plugins, its world, and the plan that ties them together.
// Starting, swapping and loading are ways of replacing those.
#pragma once

#include <optional>

#include "kernel/execute/bound_plan.hpp"
#include "kernel/execute/game_config.hpp"
#include "kernel/execute/post_queue.hpp"
#include "kernel/host/exiting_plugins.hpp"
#include "kernel/schedule/clock.hpp"

namespace holm::kernel {

class GameInstance {
 public:
  GameInstance(v1::GameSpec spec, Host& host, WhileHeld while_held);
  /// Tells the plugins to exit, and kills those that do not.
  ~GameInstance();

  /// An empty one. Nothing can run before install().
  void create_world(ecs::Registry registry);
  /// Binds a config to the slots and the world, which have its plugins and its types.
  void install(GameConfig next, const v1::Save& history);
  /// All of a save but the world.
  [[nodiscard]] v1::Save history() const;
  /// Runs the start hooks that are due, and ends the game if one fails.
  void start_world();

  void drop_stale_posts(const ecs::TypeSet& changed);
  void report_undeclared_types(bool also_of_absent_packages);

  /// The plugin that frames come from; null if they come from the kernel's clock.
  [[nodiscard]] PluginSlot* backend();
  /// Whether an external plugin lacks a process.
  [[nodiscard]] bool awaits_guest() const;
  [[nodiscard]] bool has_failed_to_start() const { return has_failed_to_start_; }
  /// How often install() was called.
  [[nodiscard]] std::uint64_t installs() const { return installs_; }

  /// False if the spec asks only for declarations or the plan. What follows needs a world.
  [[nodiscard]] bool has_world() const { return state_.has_value(); }
  [[nodiscard]] std::uint64_t ticks() const { return state_->tick; }
  [[nodiscard]] const ecs::World& world() const { return state_->world; }
  ecs::World& world() { return state_->world; }
  GameState& state() { return *state_; }
  Runner& runner() { return *runner_; }
  BoundPlan& plan() { return *plan_; }

  /// As the game began.
  v1::GameSpec spec;
  Host& host;
  const WhileHeld while_held;
  ecs::Clock clock;
  Trace trace;
  std::optional<GameConfig> config;
  PostQueue posts;
  ExitingPlugins exiting;
  PluginSlots slots;

 private:
  std::optional<GameState> state_;
  std::optional<Runner> runner_;
  std::optional<BoundPlan> plan_;
  std::uint64_t installs_ = 0;
  bool has_failed_to_start_ = false;
};

}  // namespace holm::kernel
