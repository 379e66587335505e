// Moves everything that has a velocity, in a square sky whose opposite edges meet.
#include <holm/holm.hpp>

struct Position {
  float x = 0, y = 0;
};
HOLM_COMPONENT(Position, x, y);

struct Velocity {
  float x = 0, y = 0;
};
HOLM_COMPONENT(Velocity, x, y);

struct Sky {
  float size = 1000;
};
HOLM_RESOURCE(Sky, size);

static float wrap(float place, float size) {
  return place + (place < 0 ? size : 0) - (place >= size ? size : 0);
}

// The parameter types are the system's declaration: it writes Position, and reads the rest.
static void move(holm::Context& ctx, holm::Resource<const Sky> sky,
                 holm::Query<Position, const Velocity> bodies) {
  bodies.each([dt = ctx.dt(), size = sky->size](Position& position, const Velocity& velocity) {
    position.x = wrap(position.x + velocity.x * dt, size);
    position.y = wrap(position.y + velocity.y * dt, size);
  });
}

HOLM_PLUGIN(plugin) { plugin.system("move", {.stage = "movement"}, move); }
