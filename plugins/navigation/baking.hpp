// Keeps each Baked in step with its settings and the colliders.
#pragma once

#include <holm/holm.hpp>

void declare_baking(holm::Plugin& plugin);
