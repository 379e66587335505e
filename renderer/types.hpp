// What the package shows to others. docs/graphics.md describes it.
#pragma once

#include "types/camera.hpp"
#include "types/lighting.hpp"
#include "types/meshes.hpp"
#include "types/options.hpp"
#include "types/overlay.hpp"
#include "types/particles.hpp"
#include "types/sprites.hpp"
#include "types/text.hpp"
#include "types/tiles.hpp"
#include "types/transitions.hpp"
#include "types/visibility.hpp"
#include "types/window.hpp"
