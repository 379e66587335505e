// Which button is highlighted or pressed, by the pointer or by a menu's keys.
#pragma once

#include "layout.hpp"

struct ButtonChoice {
  const Box* highlighted = nullptr;
  const Box* pressed = nullptr;
};

ButtonChoice pick_button(const Page& page, const Presses& presses, float screen_width,
                         UiState& state);

/// Keeps where the buttons are, so that input_capture.hpp can tell which presses they take.
void record_buttons(const Page& page, float screen_width, Buttons& recorded);
