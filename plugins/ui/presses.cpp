#include "presses.hpp"

#include <algorithm>

#include "complaint.hpp"

Presses::Presses(std::span<const deps::input::Signal> signals,
                 const deps::input::PlayerInput& input, std::span<const holm::Enumerator> names,
                 Desk& desk)
    : input_(input), names_(names) {
  for (const deps::input::Signal& signal : signals) {
    if (signal.kind != deps::input::SignalKind::control) continue;
    if (signal.player != 0 && signal.player != input.player) continue;
    const bool is_pointer =
        signal.control == Control::mouse_x || signal.control == Control::mouse_y;
    if (signal.control < Control::pad_left_trigger && signal.value >= 0.5F)
      controls.push_back(signal.control);
    // A click counts where it was made, though the pointer moves on in the same frame.
    if (!is_pointer || std::ranges::count(controls, Control::mouse_left) > 0) continue;
    desk.pointer[signal.control == Control::mouse_x ? 0 : 1] = signal.value;
    has_pointed = true;
  }
}

bool Presses::toggles(std::string_view name) const {
  if (const auto* action = input_.actions.find(name)) return action->pressed % 2 == 1;
  const auto control = std::ranges::find(names_, name, &holm::Enumerator::name);
  if (control != names_.end()) {
    return std::ranges::count(controls, static_cast<Control>(control->value)) % 2 == 1;
  }
  if (!input_.actions.empty()) {
    complain("a view's key \"" + std::string(name) +
             "\" is no action or control; bind it in [options.input]");
  }
  return false;
}
