#include "kernel/execute/state_transitions.hpp"

#include <optional>

namespace holm::kernel {

StateTransitions::StateTransitions(GameState& state, std::deque<BoundSystem>& systems)
    : game_(state) {
  for (BoundSystem& system : systems) {
    for (const ecs::Condition& condition : system.declaration().conditions) {
      if (condition.kind == ecs::Condition::Kind::kValue) continue;
      state_for(condition.resource, condition.field).systems.emplace_back(&system, &condition);
      if (!condition.is_transition() && !system.cursors().empty()) readers_.push_back(&system);
    }
  }
  for (const ecs::TypeRules::Scope& scope : state.world.rules().scopes)
    state_for(scope.resource, scope.field).scopes.push_back(scope);
}

StateTransitions::State& StateTransitions::state_for(ecs::TypeId resource,
                                                     const std::string& field) {
  const ResourceField found(game_.world.registry(), resource, field);
  return states_.try_emplace(found.name, State{found}).first->second;
}

void StateTransitions::run(RunSystem run_system) {
  // The systems of a transition may set a state in their turn, even for ever.
  constexpr int kMostRounds = 16;
  bool has_changed = !states_.empty();
  for (int round = 0; round < kMostRounds && std::exchange(has_changed, false); ++round) {
    for (BoundSystem* reader : readers_) reader->pass_if_out_of_state();
    for (const auto& [name, state] : states_) has_changed |= enter(state, run_system);
  }
}

bool StateTransitions::enter(const State& state, RunSystem run_system) {
  const std::int64_t value = state.field.value_in(game_.world);
  const auto known = game_.entered.find(state.field.name);
  const auto former = known == game_.entered.end() ? std::nullopt : std::optional(known->second);
  if (former == value) return false;

  const auto run_all = [&](ecs::Condition::Kind kind) {
    for (const auto& [system, condition] : state.systems) {
      const bool was_in = former && condition->accepts(*former);
      const bool is_in = condition->accepts(value);
      if (condition->kind == kind && was_in != is_in &&
          is_in == (kind == ecs::Condition::Kind::kEnter) && system->do_conditions_hold())
        run_system(*system);
    }
  };
  run_all(ecs::Condition::Kind::kExit);
  for (const ecs::TypeRules::Scope& scope : state.scopes) {
    if (former == scope.value) despawn_all_with(scope.type);
  }
  game_.entered[state.field.name] = value;
  run_all(ecs::Condition::Kind::kEnter);
  return true;
}

void StateTransitions::despawn_all_with(ecs::TypeId type) {
  ecs::World& world = game_.world;
  for (const ecs::EntityId entity : world.entities_with(type)) {
    if (world.locate(entity)) world.despawn({&entity, 1});
  }
  world.clean_up();
}

}  // namespace holm::kernel
