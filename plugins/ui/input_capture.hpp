// Keeps from the game the clicks and keys that choose a button.
//
// A frame's ticks come before the system that acts on its presses, and a frame may have no tick. So
// both ticks and frames first look for such presses, and discard them; twice does no harm.
#pragma once

#include <holm/holm.hpp>

void declare_input_capture(holm::Plugin& plugin);
