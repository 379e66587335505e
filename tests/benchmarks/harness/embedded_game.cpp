#include "tests/benchmarks/harness/embedded_game.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "kernel/transport/wire.hpp"
#include "kernel/world/snapshot.hpp"
#include "tests/benchmarks/harness/process_tree.hpp"
#include "tests/benchmarks/workloads/plain_loop.hpp"

namespace holm::benchmarks {

std::unique_ptr<kernel::Game> start(v1::GameSpec spec) {
  auto game = std::make_unique<kernel::Game>(std::move(spec));
  const absl::Status status = game->start();
  require(status.ok(), status.ToString());
  return game;
}

double timed_tick(kernel::Game& game) {
  return seconds_of([&] { game.tick(); });
}

Sampler ticks_of(kernel::Game& game) {
  return [&game] { return timed_tick(game); };
}

void wait_between_frames(kernel::Game& game, std::chrono::nanoseconds time) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  while (std::chrono::steady_clock::now() < deadline) game.wait(deadline);
}

void wait_until_quiet(kernel::Game& game) {
  constexpr int kMostLooks = 400;
  constexpr double kQuietSeconds = 0.001;
  for (int look = 0; look < kMostLooks; ++look) {
    const double before = processor_seconds(descendants());
    wait_between_frames(game, std::chrono::milliseconds(50));
    if (std::abs(processor_seconds(descendants()) - before) < kQuietSeconds) return;
  }
  require(false, "the plugins stay busy between frames");
}

v1::Snapshot world_of(const kernel::Game& game, std::span<const ecs::TypeId> types) {
  return kernel::to_wire(ecs::select(game.world(), types));
}

std::uint64_t checksum_of(const kernel::Game& game) {
  const ecs::World& world = game.world();
  std::uint64_t sum = 0;
  for (ecs::TypeId id = 0; id < world.registry().size(); ++id) {
    const auto& type = world.registry().type(id);
    const bool has_ids = type.name == "p0.Target" || type.name == "p0.Marked";
    if (has_ids || type.role == ecs::Role::kEvent) continue;
    const std::string values = world.values_of(id);
    sum += sum_of_words(std::as_bytes(std::span(values)));
  }
  return sum;
}

void require_restarts(kernel::Game& game, std::uint64_t restarts) {
  const v1::GameStatus status = game.status(/*with_hash=*/false);
  std::uint64_t found = 0;
  for (const v1::PluginStatus& plugin : status.plugins()) found += plugin.restarts();
  require(!game.has_given_up() && found == restarts, "a plugin did not fail as often as it should");
}

void require_moved(const kernel::Game& game, std::uint32_t entities) {
  const auto plain = plain_loop({.name = "move", .entities = entities});
  for (std::uint64_t tick = 0; tick < game.ticks(); ++tick) plain->tick();
  require(checksum_of(game) == plain->checksum(), "the result differs from the plain loop's");
}

Silence::Silence() : errors_(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
  ::dup2(os::Descriptor(::open("/dev/null", O_WRONLY | O_CLOEXEC)).get(), STDERR_FILENO);
}

Silence::~Silence() { ::dup2(errors_.get(), STDERR_FILENO); }

}  // namespace holm::benchmarks
