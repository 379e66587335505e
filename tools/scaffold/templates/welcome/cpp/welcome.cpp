// Start the game with `holm run --watch`, change this file, and save.
#include <deps/transform.hpp>
#include <holm/holm.hpp>

using deps::transform::Transform;

struct Spinner {
  float speed = 0;  // Degrees in a second.
};
HOLM_COMPONENT(Spinner, speed);

HOLM_PLUGIN(plugin) {
  // Runs in every tick. Its parameters say what it may read and write.
  plugin.system("spin", {.stage = "movement"},
                [](holm::Context& ctx, holm::Query<Transform, const Spinner> spinners) {
                  spinners.each([&](Transform& place, const Spinner& spinner) {
                    place.rotation[1] += spinner.speed * ctx.dt();
                  });
                });
}
