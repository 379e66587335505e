#include "input_capture.hpp"

#include <algorithm>
#include <map>

#include "presses.hpp"

namespace {

using deps::input::Control;
using deps::input::Signal;
using deps::input::SignalKind;
using Pointer = std::array<float, 2>;

bool chooses_button(Control control, const Pointer& pointer, const Buttons& buttons) {
  if (control != Control::mouse_left) {
    return button_chosen_by(control, 0, static_cast<int>(buttons.in_menu)).has_value();
  }
  return std::ranges::any_of(buttons.areas, [&](const std::array<float, 4>& area) {
    const auto [left, bottom, right, top] = area;
    return pointer[0] >= left && pointer[0] < right && pointer[1] > bottom && pointer[1] <= top;
  });
}

void capture_presses(std::span<const Signal> signals, std::uint32_t player, const Buttons& buttons,
                     Pointer& pointer, holm::Writer<Signal> discards) {
  std::map<Control, std::uint32_t> presses;
  std::vector<std::pair<Control, std::uint32_t>> captured;  // With the number of earlier presses.
  for (const Signal& signal : signals) {
    if (!is_control_of(player, signal)) continue;
    if (signal.control == Control::mouse_x) pointer[0] = signal.value;
    if (signal.control == Control::mouse_y) pointer[1] = signal.value;
    if (!is_press(signal)) continue;
    const std::uint32_t earlier = presses[signal.control]++;
    if (chooses_button(signal.control, pointer, buttons))
      captured.emplace_back(signal.control, earlier);
  }
  for (const auto& [control, earlier] : captured) {
    discards.send(
        {player, SignalKind::discard, control, {}, static_cast<float>(presses[control] - earlier)});
  }
}

}  // namespace

void declare_input_capture(holm::Plugin& plugin) {
  const auto capturing = [player = plugin.options<Options>().player](Pointer Buttons::* pointer) {
    return [=](holm::Reader<Signal> signals, holm::Resource<Buttons> buttons,
               holm::Writer<Signal> discards) {
      capture_presses(signals, player, *buttons, (*buttons).*pointer, discards);
    };
  };
  // The stage comes before that in which a client sends its signals to the server.
  plugin.on<Signal>("claim_in_tick", {.stage = "ui_input", .attributes = {{"local"}}},
                    capturing(&Buttons::tick_pointer));
  plugin.on<Signal>("claim_in_frame",
                    {.tick = holm::Frame(), .stage = "frame_input", .before = {"input.frame"}},
                    capturing(&Buttons::frame_pointer));
}
