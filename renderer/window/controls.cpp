#include "window/controls.hpp"

#include <algorithm>
#include <map>

namespace {

using deps::input::Control;
using deps::input::Signal;
using deps::input::SignalKind;

Control control_for(SDL_Scancode key) {
  using enum Control;
  struct KeyRange {
    SDL_Scancode first, last;
    Control control;
  };
  static constexpr KeyRange kRanges[] = {
      {SDL_SCANCODE_A, SDL_SCANCODE_Z, key_a},
      {SDL_SCANCODE_1, SDL_SCANCODE_9, key_1},
      {SDL_SCANCODE_F1, SDL_SCANCODE_F12, key_f1},
      {SDL_SCANCODE_KP_1, SDL_SCANCODE_KP_9, key_numpad_1},
      {SDL_SCANCODE_MINUS, SDL_SCANCODE_BACKSLASH, key_minus},
      {SDL_SCANCODE_SEMICOLON, SDL_SCANCODE_CAPSLOCK, key_semicolon}};
  // clang-format off
  static const std::map<SDL_Scancode, Control> kSingles{
      {SDL_SCANCODE_0, key_0}, {SDL_SCANCODE_UP, key_up}, {SDL_SCANCODE_DOWN, key_down},
      {SDL_SCANCODE_LEFT, key_left}, {SDL_SCANCODE_RIGHT, key_right},
      {SDL_SCANCODE_SPACE, key_space}, {SDL_SCANCODE_RETURN, key_enter},
      {SDL_SCANCODE_ESCAPE, key_escape}, {SDL_SCANCODE_TAB, key_tab},
      {SDL_SCANCODE_BACKSPACE, key_backspace}, {SDL_SCANCODE_INSERT, key_insert},
      {SDL_SCANCODE_DELETE, key_delete}, {SDL_SCANCODE_HOME, key_home}, {SDL_SCANCODE_END, key_end},
      {SDL_SCANCODE_PAGEUP, key_page_up}, {SDL_SCANCODE_PAGEDOWN, key_page_down},
      {SDL_SCANCODE_LSHIFT, key_left_shift}, {SDL_SCANCODE_RSHIFT, key_right_shift},
      {SDL_SCANCODE_LCTRL, key_left_ctrl}, {SDL_SCANCODE_RCTRL, key_right_ctrl},
      {SDL_SCANCODE_LALT, key_left_alt}, {SDL_SCANCODE_RALT, key_right_alt},
      {SDL_SCANCODE_LGUI, key_left_meta}, {SDL_SCANCODE_RGUI, key_right_meta},
      {SDL_SCANCODE_NUMLOCKCLEAR, key_num_lock}, {SDL_SCANCODE_SCROLLLOCK, key_scroll_lock},
      {SDL_SCANCODE_PRINTSCREEN, key_print_screen}, {SDL_SCANCODE_PAUSE, key_pause},
      {SDL_SCANCODE_APPLICATION, key_menu}, {SDL_SCANCODE_KP_0, key_numpad_0},
      {SDL_SCANCODE_KP_PLUS, key_numpad_plus}, {SDL_SCANCODE_KP_MINUS, key_numpad_minus},
      {SDL_SCANCODE_KP_MULTIPLY, key_numpad_multiply}, {SDL_SCANCODE_KP_DIVIDE, key_numpad_divide},
      {SDL_SCANCODE_KP_PERIOD, key_numpad_period}, {SDL_SCANCODE_KP_ENTER, key_numpad_enter}};
  // clang-format on
  for (const KeyRange& range : kRanges) {
    if (key < range.first || key > range.last) continue;
    return static_cast<Control>(static_cast<int>(range.control) + key - range.first);
  }
  const auto found = kSingles.find(key);
  return found == kSingles.end() ? none : found->second;
}

/// Each is in SDL's order.
constexpr std::array kMouseButtons{Control::none,         Control::mouse_left,
                                   Control::mouse_middle, Control::mouse_right,
                                   Control::mouse_back,   Control::mouse_forward};
constexpr std::array kPadButtons{
    Control::pad_south,         Control::pad_east,           Control::pad_west,
    Control::pad_north,         Control::pad_back,           Control::pad_guide,
    Control::pad_start,         Control::pad_left_stick,     Control::pad_right_stick,
    Control::pad_left_shoulder, Control::pad_right_shoulder, Control::pad_up,
    Control::pad_down,          Control::pad_left,           Control::pad_right};
constexpr std::array kPadAxes{Control::pad_left_x,       Control::pad_left_y,
                              Control::pad_right_x,      Control::pad_right_y,
                              Control::pad_left_trigger, Control::pad_right_trigger};

Control nth(std::span<const Control> controls, std::size_t index) {
  return index < controls.size() ? controls[index] : Control::none;
}

void post_signal(holm::Posts& posts, std::uint32_t player, Control control, float value) {
  if (control != Control::none) posts.send(Signal{player, SignalKind::control, control, {}, value});
}

}  // namespace

void Controls::release_all(holm::Posts& posts) const {
  for (std::uint32_t pad = 0; pad < pads_.size(); ++pad) {
    if (pad == 0 || pads_[pad] != kNoPad)
      posts.send(Signal{player_ + pad, SignalKind::release_all});
  }
}

void Controls::translate(const SDL_Event& event, SDL_Point window_size, holm::Posts& posts) {
  const auto set = [&](Control control, float value) {
    post_signal(posts, player_, control, value);
  };
  const auto point_at = [&](int x, int y) {
    set(Control::mouse_x, (2.0F * x + 1) / window_size.x - 1);
    set(Control::mouse_y, 1 - (2.0F * y + 1) / window_size.y);
  };
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      if (event.key.repeat == 0) set(control_for(event.key.keysym.scancode), event.key.state);
      return;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      point_at(event.button.x, event.button.y);
      return set(nth(kMouseButtons, event.button.button), event.button.state);
    case SDL_MOUSEMOTION:
      point_at(event.motion.x, event.motion.y);
      set(Control::mouse_dx, event.motion.xrel);
      return set(Control::mouse_dy, -event.motion.yrel);
    case SDL_MOUSEWHEEL:
      set(Control::mouse_scroll_x, event.wheel.preciseX);
      set(Control::mouse_scroll_y, event.wheel.preciseY);
      for (int half = 0; half < 2 * std::abs(event.wheel.y); ++half) {
        set(event.wheel.y > 0 ? Control::mouse_wheel_up : Control::mouse_wheel_down, 1 - half % 2);
      }
      return;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) release_all(posts);
      return;
    default:
      return translate_pad(event, posts);
  }
}

void Controls::translate_pad(const SDL_Event& event, holm::Posts& posts) {
  const auto player_of = [&](SDL_JoystickID pad) {
    return player_ + static_cast<std::uint32_t>(std::ranges::find(pads_, pad) - pads_.begin());
  };
  switch (event.type) {
    case SDL_CONTROLLERDEVICEADDED: {
      const SDL_JoystickID pad = SDL_JoystickGetDeviceInstanceID(event.cdevice.which);
      auto* const free = std::ranges::find(pads_, kNoPad);
      if (free == pads_.end() || std::ranges::count(pads_, pad) > 0) return;
      if (SDL_GameControllerOpen(event.cdevice.which) == nullptr) return;
      *free = pad;
      posts.send(Signal{player_of(pad), SignalKind::release_all});
      return;
    }
    case SDL_CONTROLLERDEVICEREMOVED:
      if (std::ranges::count(pads_, event.cdevice.which) == 0) return;
      posts.send(Signal{player_of(event.cdevice.which), SignalKind::release_all});
      SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
      std::ranges::replace(pads_, event.cdevice.which, kNoPad);
      return;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      return post_signal(posts, player_of(event.cbutton.which),
                         nth(kPadButtons, event.cbutton.button), event.cbutton.state);
    case SDL_CONTROLLERAXISMOTION: {
      const Control axis = nth(kPadAxes, event.caxis.axis);
      const bool points_down = axis == Control::pad_left_y || axis == Control::pad_right_y;
      return post_signal(posts, player_of(event.caxis.which), axis,
                         event.caxis.value / (points_down ? -32767.0F : 32767.0F));
    }
    default:
      return;
  }
}
