// plugins/motion/motion.cpp
#include <holm/holm.hpp>

struct Position { float x = 0, y = 0; };
struct Velocity { float x = 0, y = 0; };
HOLM_COMPONENT(Position, x, y);
HOLM_COMPONENT(Velocity, x, y);

HOLM_PLUGIN(plugin) {
  plugin.system("move", {.tick = holm::Fixed(), .stage = "movement"},
                [](holm::Context& ctx, holm::Query<Position, const Velocity> bodies) {
                  bodies.each([dt = ctx.dt()](Position& p, const Velocity& v) {
                    p.x += v.x * dt;
                    p.y += v.y * dt;
                  });
                });
}
