#include "buttons.hpp"

#include <algorithm>

namespace {

using deps::input::Control;

void gather_buttons(const Box& box, std::vector<const Box*>& buttons) {
  if (box.kind == Box::Kind::kButton) buttons.push_back(&box);
  for (const Box& child : box.children) gather_buttons(child, buttons);
}

bool is_hovered(const Box& box, const UiState& state, float screen_width) {
  const float x = (state.pointer[0] + 1) / 2 * screen_width - box.x;
  const float y = (1 - state.pointer[1]) / 2 * kScreenHeight - box.y;
  return x >= 0 && x < box.width && y >= 0 && y < box.height;
}

const Box* navigate_menu(const std::vector<const Box*>& buttons, const Presses& presses,
                         UiState& state) {
  const auto count = static_cast<int>(buttons.size());
  state.focus = std::clamp(state.focus, 0, count - 1);
  for (const Control control : presses.controls) {
    const auto is = [&](auto... any) { return ((control == any) || ...); };
    using enum Control;
    if (is(key_down, key_right, pad_down, pad_right)) state.focus = (state.focus + 1) % count;
    if (is(key_up, key_left, pad_up, pad_left)) state.focus = (state.focus + count - 1) % count;
    if (const auto chosen = button_chosen_by(control, state.focus, count)) return buttons[*chosen];
  }
  return nullptr;
}

}  // namespace

ButtonChoice pick_button(const Page& page, const Presses& presses, float screen_width,
                         UiState& state) {
  const RootPanel* menu = nullptr;
  const Box* hovered = nullptr;
  for (const RootPanel& root : page.roots) {
    if (root.is_menu) menu = &root;
    if (root.pauses || (root.box.color[3] > 0 && is_hovered(root.box, state, screen_width)))
      hovered = nullptr;
    std::vector<const Box*> buttons;
    gather_buttons(root.box, buttons);
    for (const Box* button : buttons) {
      if (is_hovered(*button, state, screen_width)) hovered = button;
    }
  }
  ButtonChoice choice{
      hovered, std::ranges::count(presses.controls, Control::mouse_left) > 0 ? hovered : nullptr};
  if (const std::string id = menu != nullptr ? menu->id : ""; state.menu != id) {
    state.menu = id;
    state.focus = 0;
    return choice;  // The key that opened it chooses nothing.
  }
  std::vector<const Box*> buttons;
  if (menu != nullptr) gather_buttons(menu->box, buttons);
  if (buttons.empty()) return choice;
  const auto position = std::ranges::find(buttons, hovered);
  if (position != buttons.end() && presses.has_pointer_moved)
    state.focus = position - buttons.begin();
  if (const Box* pressed = navigate_menu(buttons, presses, state)) choice.pressed = pressed;
  if (hovered == nullptr || position != buttons.end()) choice.highlighted = buttons[state.focus];
  return choice;
}

void record_buttons(const Page& page, float screen_width, Buttons& recorded) {
  std::vector<std::array<float, 4>> areas;
  recorded.in_menu = 0;
  for (const RootPanel& root : page.roots) {
    std::vector<const Box*> buttons;
    gather_buttons(root.box, buttons);
    if (root.is_menu) recorded.in_menu = buttons.size();
    for (const Box* box : buttons) {
      areas.push_back(
          {2 * box->x / screen_width - 1, 1 - 2 * (box->y + box->height) / kScreenHeight,
           2 * (box->x + box->width) / screen_width - 1, 1 - 2 * box->y / kScreenHeight});
    }
  }
  if (!std::ranges::equal(areas, recorded.areas)) recorded.areas = areas;
}
