// The raw controls. Saves and recordings hold their numbers, so a new one goes last in its group.
#pragma once

#include <cstdint>
#include <holm/holm.hpp>

// clang-format off
enum class Control : std::uint16_t {
  none,
  // Keys go by their position on a US keyboard, whatever is printed on them.
  key_a = 0x100, key_b, key_c, key_d, key_e, key_f, key_g, key_h, key_i, key_j, key_k, key_l, key_m,
  key_n, key_o, key_p, key_q, key_r, key_s, key_t, key_u, key_v, key_w, key_x, key_y, key_z, key_0,
  key_1, key_2, key_3, key_4, key_5, key_6, key_7, key_8, key_9, key_f1, key_f2, key_f3, key_f4,
  key_f5, key_f6, key_f7, key_f8, key_f9, key_f10, key_f11, key_f12, key_up, key_down, key_left,
  key_right, key_space, key_enter, key_escape, key_tab, key_backspace, key_insert, key_delete,
  key_home, key_end, key_page_up, key_page_down, key_left_shift, key_right_shift, key_left_ctrl,
  key_right_ctrl, key_left_alt, key_right_alt, key_left_meta, key_right_meta, key_minus, key_equals,
  key_left_bracket, key_right_bracket, key_backslash, key_semicolon, key_apostrophe, key_grave,
  key_comma, key_period, key_slash, key_caps_lock, key_num_lock, key_scroll_lock, key_print_screen,
  key_pause, key_menu, key_numpad_0, key_numpad_1, key_numpad_2, key_numpad_3, key_numpad_4,
  key_numpad_5, key_numpad_6, key_numpad_7, key_numpad_8, key_numpad_9, key_numpad_plus,
  key_numpad_minus, key_numpad_multiply, key_numpad_divide, key_numpad_period, key_numpad_enter,
  // A backend taps a wheel's button once for each notch.
  mouse_left = 0x200, mouse_right, mouse_middle, mouse_back, mouse_forward, mouse_wheel_up,
  mouse_wheel_down,
  pad_south = 0x300, pad_east, pad_west, pad_north, pad_up, pad_down, pad_left, pad_right,
  pad_left_shoulder, pad_right_shoulder, pad_left_stick, pad_right_stick, pad_start, pad_back,
  pad_guide,
  // From 0 to 1.
  pad_left_trigger = 0x400, pad_right_trigger,
  // From -1 to 1. Here and below, right and up are positive.
  pad_left_x = 0x500, pad_left_y, pad_right_x, pad_right_y,
  // The pointer, from -1 to 1 across the window.
  mouse_x = 0x600, mouse_y,
  // Motion since the last signal, in pixels and in notches.
  mouse_dx = 0x700, mouse_dy, mouse_scroll_x, mouse_scroll_y,
};
HOLM_ENUM(Control,
  none, key_a, key_b, key_c, key_d, key_e, key_f, key_g, key_h, key_i, key_j, key_k, key_l, key_m,
  key_n, key_o, key_p, key_q, key_r, key_s, key_t, key_u, key_v, key_w, key_x, key_y, key_z, key_0,
  key_1, key_2, key_3, key_4, key_5, key_6, key_7, key_8, key_9, key_f1, key_f2, key_f3, key_f4,
  key_f5, key_f6, key_f7, key_f8, key_f9, key_f10, key_f11, key_f12, key_up, key_down, key_left,
  key_right, key_space, key_enter, key_escape, key_tab, key_backspace, key_insert, key_delete,
  key_home, key_end, key_page_up, key_page_down, key_left_shift, key_right_shift, key_left_ctrl,
  key_right_ctrl, key_left_alt, key_right_alt, key_left_meta, key_right_meta, key_minus, key_equals,
  key_left_bracket, key_right_bracket, key_backslash, key_semicolon, key_apostrophe, key_grave,
  key_comma, key_period, key_slash, key_caps_lock, key_num_lock, key_scroll_lock, key_print_screen,
  key_pause, key_menu, key_numpad_0, key_numpad_1, key_numpad_2, key_numpad_3, key_numpad_4,
  key_numpad_5, key_numpad_6, key_numpad_7, key_numpad_8, key_numpad_9, key_numpad_plus,
  key_numpad_minus, key_numpad_multiply, key_numpad_divide, key_numpad_period, key_numpad_enter,
  mouse_left, mouse_right, mouse_middle, mouse_back, mouse_forward, mouse_wheel_up,
  mouse_wheel_down, pad_south, pad_east, pad_west, pad_north, pad_up, pad_down, pad_left, pad_right,
  pad_left_shoulder, pad_right_shoulder, pad_left_stick, pad_right_stick, pad_start, pad_back,
  pad_guide, pad_left_trigger, pad_right_trigger, pad_left_x, pad_left_y, pad_right_x, pad_right_y,
  mouse_x, mouse_y, mouse_dx, mouse_dy, mouse_scroll_x, mouse_scroll_y);
// clang-format on

constexpr bool is_stick(Control control) {
  return control >= Control::pad_left_x && control < Control::mouse_x;
}
constexpr bool is_trigger(Control control) {
  return control >= Control::pad_left_trigger && control < Control::pad_left_x;
}
/// A position or a motion: it has any size, and holds no action down.
constexpr bool is_pointer(Control control) { return control >= Control::mouse_x; }
constexpr bool is_motion(Control control) { return control >= Control::mouse_dx; }
