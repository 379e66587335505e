#pragma once

#include "scene/scene.hpp"

/// Keeps those of the scene's cameras that are drawn, and puts them in order. `is_client` says that
/// no other player shares the screen.
void choose_cameras(Scene& scene, std::uint32_t player, bool is_client);
