// A view is cut into 32 by 18 columns, and those into 16 slices that get thicker with distance. A
// pixel goes through only the lights of its cluster.
#pragma once

#include "passes/lighting.hpp"

/// It does nothing for so few lights that it is quicker to go through them all.
void assign_light_clusters(Frame& frame, const View& view, Lighting& lighting);
