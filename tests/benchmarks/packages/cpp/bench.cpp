// The workload "move" of ../../workloads/rules.hpp. The packages beside this one do the same in
// other languages. It is also the one-file plugin whose build is timed.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <holm/holm.hpp>
#include <string>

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
    commands.spawn_batch(bodies == nullptr ? 0 : std::stoul(bodies), [](int i, Position& position,
                                                                        Velocity& velocity) {
      const auto part = [i](int modulus) { return static_cast<float>(i % modulus); };
      const int line = i / 320 % 200;
      position = {part(320) - 160, static_cast<float>(line) - 100, 0};
      velocity = {part(7) - 2.5F, part(5) - 2.5F, part(3) - 2.5F};
    });
  });
  plugin.system("nothing", [] {});
  plugin.system(
      "move", {.stage = "movement"},
      [file = std::getenv("PAUSE")](holm::Context& ctx, holm::Query<Position, const Velocity> all) {
        all.each([dt = ctx.dt()](Position& position, const Velocity& velocity) {
          position.x += velocity.x * dt;
          position.y += velocity.y * dt;
          position.z += velocity.z * dt;
        });
        // The benchmark sees the file go, and kills this process.
        if (file != nullptr && std::remove(file) == 0) ::sleep(60);
      });
}
