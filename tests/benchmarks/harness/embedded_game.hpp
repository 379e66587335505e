// The kernel runs in this process, so that its calls can be timed one by one. Its plugins are real
// processes.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>

#include "kernel/game/game.hpp"
#include "kernel/os/descriptor.hpp"
#include "tests/benchmarks/harness/measurement.hpp"

namespace holm::benchmarks {

/// A plugin gets its first spare process once it has run for a second.
inline constexpr std::chrono::milliseconds kTimeBeforeSpares{1100};

std::unique_ptr<kernel::Game> start(v1::GameSpec spec);

double timed_tick(kernel::Game& game);
Sampler ticks_of(kernel::Game& game);

void wait_between_frames(kernel::Game& game, std::chrono::nanoseconds time);
/// Until no process of the game is busy, as a spare is while it loads.
void wait_until_quiet(kernel::Game& game);

/// As a query for the types gives it.
v1::Snapshot world_of(const kernel::Game& game, std::span<const ecs::TypeId> types = {});
/// As Engine::checksum.
std::uint64_t checksum_of(const kernel::Game& game);

/// Of all its plugins together, and with no run skipped.
void require_restarts(kernel::Game& game, std::uint64_t restarts);
/// Its world is that of the plain loop at "move", after as many ticks.
void require_moved(const kernel::Game& game, std::uint32_t entities);

/// Keeps the kernel's reports of intended crashes out of the table.
class Silence {
 public:
  Silence();
  ~Silence();
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;

 private:
  os::Descriptor errors_;
};

}  // namespace holm::benchmarks
