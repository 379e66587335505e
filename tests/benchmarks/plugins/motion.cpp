// Moves $BODIES entities. It is also the one-file plugin whose build is timed.
#include <cstdlib>
#include <holm/holm.hpp>
#include <string>

#include "bodies.hpp"

using bodies::Position;
using bodies::Velocity;

HOLM_COMPONENT(Position, x, y, z);
HOLM_COMPONENT(Velocity, x, y, z);

HOLM_PLUGIN(plugin) {
  plugin.start([](holm::Commands& commands) {
    commands.spawn_batch(std::stoul(std::getenv("BODIES")),
                         [](std::size_t index, Position&, Velocity& velocity) {
                           velocity = bodies::velocity_of(index);
                         });
  });
  plugin.system("move", {.stage = "movement"},
                [](holm::Context& ctx, holm::Query<Position, const Velocity> all) {
                  all.each([dt = ctx.dt()](Position& position, const Velocity& velocity) {
                    bodies::advance(position, velocity, dt);
                  });
                });
}
