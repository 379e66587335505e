// The kernel runs in this process, so that its calls can be timed one by one. Its plugins are real
// processes.
#pragma once

#include <memory>
#include <utility>

#include "kernel/runtime/game.hpp"
#include "tests/benchmarks/measurement.hpp"

namespace holm::benchmarks {

inline std::unique_ptr<kernel::Game> start(v1::GameSpec spec) {
  auto game = std::make_unique<kernel::Game>(std::move(spec));
  const absl::Status status = game->start();
  require(status.ok(), status.ToString());
  return game;
}

}  // namespace holm::benchmarks
