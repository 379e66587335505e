// plugins/bounce/bounce.cpp
#include <holm/holm.hpp>
#include <deps/motion.hpp>

struct Fell { holm::Entity who; };
HOLM_EVENT(Fell, who);

HOLM_PLUGIN(plugin) {
  plugin.system("floor", {.tick = holm::Fixed(), .stage = "movement", .after = {"motion.move"}},
                [](holm::Query<const deps::motion::Position> bodies, holm::Writer<Fell> fell) {
                  bodies.each([&](holm::Entity e, const deps::motion::Position& p) {
                    if (p.y < 0) fell.send({e});
                  });
                });
  plugin.on<Fell>("remove", [](const Fell& fell, holm::Commands& commands) {
    commands.despawn(fell.who);
  });
}
