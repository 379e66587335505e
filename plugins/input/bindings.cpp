#include "bindings.hpp"

#include <algorithm>

holm::List<Binding> default_bindings() {
  using enum Control;
  return {
      {"move_x", {key_d, key_right, pad_left_x}, {key_a, key_left}},
      {"move_y", {key_w, key_up, pad_left_y}, {key_s, key_down}},
      {"look_x", {pad_right_x}},
      {"look_y", {pad_right_y}},
      {"jump", {key_space, pad_south}},
      {"sprint", {key_left_shift, pad_left_stick}},
      {"attack", {mouse_left, pad_right_trigger}},
      {"interact", {key_e, pad_west}},
      {"pause", {key_escape, pad_start}},
  };
}

std::vector<Action> bound_actions(const Options& options, const Rebound& rebound,
                                  std::uint32_t player) {
  std::vector<Action> actions;
  for (const auto& layer : {options.defaults, options.bindings, rebound.bindings}) {
    for (const Binding& binding : layer) {
      if (binding.player != 0 && binding.player != player) continue;
      auto action = std::ranges::find(actions, binding.action, &Action::name);
      if (action == actions.end()) action = actions.insert(action, {.name = binding.action});
      action->controls = binding.controls;
      action->negative = binding.negative;
    }
  }
  return actions;
}

Rebound of_first_player(const Rebound& rebound) {
  std::vector<Binding> own;
  for (const Binding& binding : rebound.bindings) {
    if (binding.player <= 1) own.push_back({binding.action, binding.controls, binding.negative});
  }
  return {own};
}

Rebound of_client(const holm::List<Binding>& sent, const Options& options, std::uint32_t player) {
  const std::vector<Action> known = bound_actions(options, {}, player);
  std::vector<Binding> kept = sent.to_vector();
  std::erase_if(kept, [&](const Binding& binding) {
    return std::ranges::count(known, binding.action, &Action::name) == 0;
  });
  return {kept};
}

void restore(Rebound& rebound, const Restore& which) {
  std::vector<Binding> kept = rebound.bindings.to_vector();
  std::erase_if(kept, [&](const Binding& binding) {
    return (which.player == 0 || which.player == binding.player) &&
           (which.action.empty() || which.action == binding.action);
  });
  rebound.bindings = kept;
}

void rebind(Rebound& rebound, const Binding& binding) {
  restore(rebound, {binding.action, binding.player});
  std::vector<Binding> bindings = rebound.bindings.to_vector();
  bindings.push_back(binding);
  rebound.bindings = bindings;
}
