// The kernel runs in this process, so that its calls can be timed one by one. Its plugins are real
// processes.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "kernel/game/game.hpp"
#include "kernel/os/descriptor.hpp"
#include "tests/benchmarks/measurement.hpp"
#include "tests/benchmarks/plain_loop.hpp"

namespace holm::benchmarks {

std::unique_ptr<kernel::Game> start(v1::GameSpec spec);

/// As a query for the types gives it.
v1::Snapshot world_of(const kernel::Game& game, std::span<const ecs::TypeId> types = {});

/// Of its first plugin, and with no run skipped.
void require_restarts(kernel::Game& game, std::uint64_t restarts);
void require_positions(const kernel::Game& game, const std::string& type,
                       const PlainLoop& expected);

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
