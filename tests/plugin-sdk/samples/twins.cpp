// Namespaces are no part of a type's name in the game, so these two clash.
#include <holm/holm.hpp>

namespace car {
struct Speed { float value; };
HOLM_COMPONENT(Speed, value);
}

namespace boat {
struct Speed { float knots; };
HOLM_COMPONENT(Speed, knots);
}

HOLM_PLUGIN(plugin) {}
