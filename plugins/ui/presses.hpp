// What one player did in this frame. It comes from the signals, which keep even the shortest tap.
#pragma once

#include <deps/input.hpp>
#include <holm/holm.hpp>
#include <optional>

#include "types.hpp"

[[nodiscard]] bool is_control_of(std::uint32_t player, const deps::input::Signal& signal);
/// Of a key or a button.
[[nodiscard]] bool is_press(const deps::input::Signal& signal);
/// Which of a menu's `count` buttons the control chooses, if any.
[[nodiscard]] std::optional<int> button_chosen_by(deps::input::Control control, int focus,
                                                  int count);

class Presses {
 public:
  using Control = deps::input::Control;

  /// `names` are those of the controls. It moves UiState::pointer.
  Presses(std::span<const deps::input::Signal> signals, const deps::input::PlayerInput& input,
          std::span<const holm::Enumerator> names, UiState& state);

  /// In order.
  std::vector<Control> controls;
  bool has_pointer_moved = false;

  /// Whether an action or a control was pressed an odd number of times.
  [[nodiscard]] bool toggles(std::string_view name) const;

 private:
  const deps::input::PlayerInput& input_;
  std::span<const holm::Enumerator> names_;
};
