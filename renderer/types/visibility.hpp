// Tags for anything that is drawn.
#pragma once

#include "types/colors.hpp"

struct Hidden {};
HOLM_COMPONENT(Hidden);
HOLM_ATTRIBUTE(Hidden, "replicated");

/// It is shown where it is, and not between two ticks. That suits what a frame system moves.
struct Snap {};
HOLM_COMPONENT(Snap);
