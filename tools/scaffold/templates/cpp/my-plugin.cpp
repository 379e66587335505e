#include <cstdio>
#include <holm/holm.hpp>

struct Walker {
  float distance = 0;
  float speed = 1;
};
HOLM_COMPONENT(Walker, distance, speed);

HOLM_PLUGIN(plugin) {
  // Runs once in each new world.
  plugin.start([](holm::Commands& commands) {
    commands.spawn(Walker{});
    std::puts("a walker sets out");
  });

  // Runs in every tick. Its parameters say what it may read and write.
  plugin.system("walk", {.stage = "movement"}, [](holm::Context& ctx, holm::Query<Walker> walkers) {
    walkers.each([&](Walker& walker) { walker.distance += walker.speed * ctx.dt(); });
  });
}
