// The packages beside this one do the same in other languages.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <holm/holm.hpp>
#include <string>
#include <thread>

struct Position {
  float x = 0, y = 0, z = 0;
};
HOLM_COMPONENT(Position, x, y, z);

struct Velocity {
  float x = 0, y = 0, z = 0;
};
HOLM_COMPONENT(Velocity, x, y, z);

HOLM_PLUGIN(plugin) {
  plugin.start([](holm::Commands& commands) {
    const char* bodies = std::getenv("BODIES");
    commands.spawn_batch(
        bodies == nullptr ? 0 : std::stoul(bodies), [](int i, Position&, Velocity& velocity) {
          velocity = {static_cast<float>(i % 1000), static_cast<float>((i % 7) - 3), 0.5F};
        });
  });
  plugin.system("nothing", [] {});
  plugin.system(
      "move", {.stage = "movement"},
      [doom = std::getenv("DOOM")](holm::Context& ctx, holm::Query<Position, const Velocity> all) {
        all.each([dt = ctx.dt()](Position& position, const Velocity& velocity) {
          position.x += velocity.x * dt;
          position.y += velocity.y * dt;
          position.z += velocity.z * dt;
        });
        // The benchmark sees the file go, and kills this process.
        if (doom != nullptr && std::remove(doom) == 0) {
          std::this_thread::sleep_for(std::chrono::minutes(1));
        }
      });
}
