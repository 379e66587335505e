// One game, from its spec to its outcome. One thread drives it: start(), then tick() and wait() as
// a backend sees fit, then finish().
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "holm/v1/game.pb.h"
#include "kernel/control/control.hpp"
#include "kernel/host/host.hpp"
#include "kernel/runtime/bound_system.hpp"
#include "kernel/runtime/wave_runner.hpp"
#include "kernel/schedule/clock.hpp"

namespace holm::kernel {

class Game final : public Controlled {
 public:
  /// Listens, and starts nothing yet.
  explicit Game(v1::GameSpec spec);
  /// Tells the plugins to exit, and kills those that do not.
  ~Game() override;

  /// Starts the plugins, makes the plan, spawns the scene and runs the start hooks. An error has
  /// one fault on each line; it is kCancelled if a stop was requested first.
  absl::Status start();

  void tick();

  /// Between ticks: answers control requests and looks after the plugins until `deadline` or a
  /// stop. With a deadline in the past it only does what waits.
  void wait(Instant deadline);

  [[nodiscard]] v1::Outcome finish();

  [[nodiscard]] const v1::GameSpec& spec() const { return spec_; }
  [[nodiscard]] const std::string& socket() const { return host_.server.socket(); }
  [[nodiscard]] std::uint64_t ticks() const { return moment_.tick; }
  [[nodiscard]] bool is_stopping() const { return stopping_; }
  /// Whether a run was skipped, or a plugin quarantined.
  [[nodiscard]] bool has_given_up() const { return runner_ && runner_->has_given_up(); }
  [[nodiscard]] const ecs::World& world() const { return *world_; }
  ecs::Clock& clock() { return clock_; }
  Console& console() { return host_.console; }

  v1::GameStatus status() override;
  absl::StatusOr<v1::Snapshot> query(const std::vector<std::string>& types) override;
  absl::StatusOr<v1::PluginStatus> restart(const std::string& plugin) override;
  void request_stop() override;
  void wake() override { host_.server.wake(); }

 private:
  using Waves = std::vector<std::vector<BoundSystem*>>;

  template <typename Condition>
  absl::Status await_plugins(const Condition& is_far_enough);
  absl::Status begin_world(std::vector<ecs::System> systems);
  void run(const Waves& waves);

  v1::GameSpec spec_;
  ecs::Clock clock_;
  Moment moment_;
  std::atomic<bool> stopping_ = false;
  Control control_{*this};
  Host host_;
  v1::ToPlugin welcome_;
  std::optional<ecs::World> world_;
  std::deque<Seat> seats_;
  std::deque<BoundSystem> systems_;
  Waves waves_;
  std::optional<WaveRunner> runner_;
};

}  // namespace holm::kernel
