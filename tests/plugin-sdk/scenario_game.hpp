// What the SDK's tests add to the harness.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/harness/game_spec.hpp"
#include "tests/harness/kernel.hpp"
#include "tests/harness/snapshot.hpp"

namespace holm::harness {

/// A game of the package `test`, which plays one of the scenarios in scenarios/.
inline v1::GameSpec scenario(const std::string& name, const char* program = "sdk_scenarios") {
  v1::GameSpec game = default_game();
  add_plugin(game, "test", program, {"SCENARIO=" + name});
  return game;
}

/// What the plugins printed, without their names.
inline std::vector<std::string> lines(const Ending& ending) {
  std::vector<std::string> result;
  std::istringstream output(ending.output);
  for (std::string line; std::getline(output, line);) {
    result.push_back(line.substr(line.find("] ") + 2));
  }
  return result;
}

/// One for each plugin. Throws std::runtime_error, with the kernel's reports, if it refuses them.
inline std::vector<v1::Declarations> declarations_of(v1::GameSpec game) {
  game.set_declare_only(true);
  const Ending ending = Kernel(game).wait();
  if (ending.exit_status != 0) throw std::runtime_error(ending.errors + ending.output);
  return {ending.outcome.declarations().begin(), ending.outcome.declarations().end()};
}

}  // namespace holm::harness
