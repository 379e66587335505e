#include "tests/benchmarks/embedded_game.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "kernel/transport/wire.hpp"
#include "kernel/world/snapshot.hpp"
#include "tests/harness/snapshot.hpp"

namespace holm::benchmarks {

std::unique_ptr<kernel::Game> start(v1::GameSpec spec) {
  auto game = std::make_unique<kernel::Game>(std::move(spec));
  const absl::Status status = game->start();
  require(status.ok(), status.ToString());
  return game;
}

v1::Snapshot world_of(const kernel::Game& game, std::span<const ecs::TypeId> types) {
  return kernel::to_wire(ecs::select(game.world(), types));
}

void require_restarts(kernel::Game& game, std::uint64_t restarts) {
  require(!game.has_given_up() && game.status().plugins(0).restarts() == restarts,
          "a plugin did not fail as often as it should");
}

void require_positions(const kernel::Game& game, const std::string& type,
                       const PlainLoop& expected) {
  require(harness::values<bodies::Position>(world_of(game), type) == expected.positions(),
          type + " differs from the plain loop's");
}

Silence::Silence() : errors_(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
  ::dup2(os::Descriptor(::open("/dev/null", O_WRONLY | O_CLOEXEC)).get(), STDERR_FILENO);
}

Silence::~Silence() { ::dup2(errors_.get(), STDERR_FILENO); }

}  // namespace holm::benchmarks
