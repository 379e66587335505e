#include "presses.hpp"

#include <algorithm>
#include <holm/suggestion.hpp>

#include "report_once.hpp"

bool is_control_of(std::uint32_t player, const deps::input::Signal& signal) {
  return signal.kind == deps::input::SignalKind::control &&
         (signal.player == 0 || signal.player == player);
}

bool is_press(const deps::input::Signal& signal) {
  return signal.control < deps::input::Control::pad_left_trigger && signal.value >= 0.5F;
}

std::optional<int> button_chosen_by(deps::input::Control control, int focus, int count) {
  using enum deps::input::Control;
  if (count > 0 && (control == key_enter || control == pad_south)) return focus;
  const int digit = static_cast<int>(control) - static_cast<int>(key_1);
  if (digit >= 0 && digit < std::min(count, 9)) return digit;
  return std::nullopt;
}

Presses::Presses(std::span<const deps::input::Signal> signals,
                 const deps::input::PlayerInput& input, std::span<const holm::Enumerator> names,
                 UiState& state)
    : input_(input), names_(names) {
  for (const deps::input::Signal& signal : signals) {
    if (!is_control_of(input.player, signal)) continue;
    const bool is_pointer =
        signal.control == Control::mouse_x || signal.control == Control::mouse_y;
    if (is_press(signal)) controls.push_back(signal.control);
    // A click counts where it was made, though the pointer moves on in the same frame.
    if (!is_pointer || std::ranges::count(controls, Control::mouse_left) > 0) continue;
    state.pointer[signal.control == Control::mouse_x ? 0 : 1] = signal.value;
    has_pointer_moved = true;
  }
}

bool Presses::toggles(std::string_view name) const {
  if (const auto* action = input_.actions.find(name)) return action->pressed % 2 == 1;
  const auto control = std::ranges::find(names_, name, &holm::Enumerator::name);
  if (control != names_.end()) {
    return std::ranges::count(controls, static_cast<Control>(control->value)) % 2 == 1;
  }
  if (!input_.actions.empty()) {
    std::vector<std::string> known;
    for (const auto& each : input_.actions) known.push_back(each.name.str());
    for (const holm::Enumerator& each : names_) known.emplace_back(each.name);
    const std::string hint = holm::suggestion(name, known);
    report_once("a view's key \"" + std::string(name) + "\" is no action or control" +
                (hint.empty() ? "; bind it in [options.input]" : hint));
  }
  return false;
}
