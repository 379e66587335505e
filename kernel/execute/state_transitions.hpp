// Enters the values that the game's states have taken; see Condition.Kind in the protocol.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/execute/calls/bound_system.hpp"

namespace holm::kernel {

class StateTransitions {
 public:
  using RunSystem = absl::FunctionRef<void(BoundSystem&)>;

  StateTransitions(GameState& state, std::deque<BoundSystem>& systems);

  /// Between two sequences of waves.
  void run(RunSystem run_system);

 private:
  struct State {
    ResourceField field;
    std::vector<std::pair<BoundSystem*, const ecs::Condition*>> systems = {};
    std::vector<ecs::TypeRules::Scope> scopes = {};
  };

  State& state_for(ecs::TypeId resource, const std::string& field);
  /// False if the game is in that state already.
  bool enter(const State& state, RunSystem run_system);
  void despawn_all_with(ecs::TypeId type);

  GameState& game_;
  std::map<std::string, State> states_;
  std::vector<BoundSystem*> readers_;
};

}  // namespace holm::kernel
