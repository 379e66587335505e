// The renderer's part in changing scenes and saving: the fade, loading ahead, and a save's picture.
#pragma once

#include "renderer.hpp"

void declare_transitions(holm::Plugin& plugin, Renderer& renderer);
