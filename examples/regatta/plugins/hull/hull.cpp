#include <holm/holm.hpp>

/// Along the course, in metres.
struct Position {
  float x = 0;
};
HOLM_COMPONENT(Position, x);

struct Velocity {
  float x = 0;
};
HOLM_COMPONENT(Velocity, x);

HOLM_PLUGIN(plugin) {
  plugin.system("glide", {.stage = "movement"},
                [](holm::Context& ctx, holm::Query<Position, Velocity> boats) {
                  boats.each([dt = ctx.dt()](Position& position, Velocity& velocity) {
                    velocity.x -= velocity.x * dt;
                    position.x += velocity.x * dt;
                  });
                });
}
