// A later build of packages/cpp: Velocity has a field more, one widened and the rest reordered.
#include <holm/holm.hpp>

#include "tests/benchmarks/workloads/rules.hpp"

using rules::Position;
HOLM_COMPONENT(Position, x, y, z);

struct Velocity {
  double x = 0;
  float drag = 0.25F, z = 0, y = 0;
};
HOLM_COMPONENT(Velocity, x, drag, z, y);

HOLM_PLUGIN(plugin) {
  plugin.system("nothing", [] {});
  plugin.system("move", {.stage = "movement"}, [](holm::Query<Position, const Velocity> all) {
    all.each([](Position& position, const Velocity& v) {
      rules::advance(position, {static_cast<float>(v.x), v.y, v.z});
    });
  });
}
