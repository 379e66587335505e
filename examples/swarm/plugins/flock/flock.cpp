// Birds fly with their neighbours and away from threats. Lost ones are replaced.
#include <algorithm>
#include <cmath>
#include <deps/motion.hpp>
#include <holm/holm.hpp>

#include "grid.hpp"

// The build generates <deps/motion.hpp> from what the package `motion` declares.
using deps::motion::Position;
using deps::motion::Sky;
using deps::motion::Velocity;

struct Bird {};
HOLM_COMPONENT(Bird);

/// Birds flee from whatever has this tag.
struct Threat {};
HOLM_COMPONENT(Threat);

struct Flock {
  std::uint32_t size = 100'000;
  float speed = 40;
  /// Birds draw together until a cell holds this many, and then spread out.
  float comfort = 60;
};
HOLM_RESOURCE(Flock, size, speed, comfort);

using Birds = holm::Query<const Position, Velocity, holm::With<Bird>>;
using Threats = holm::Query<const Position, holm::With<Threat>>;

static void hatch(holm::Context& ctx, holm::Resource<const Flock> flock,
                  holm::Resource<const Sky> sky, holm::Query<holm::With<Bird>> birds,
                  holm::Commands& commands) {
  if (birds.count() >= flock->size) return;
  holm::Random& rng = ctx.rng();
  commands.spawn_batch(flock->size - birds.count(),
                       [&](std::size_t, Bird&, Position& position, Velocity& velocity) {
                         position = {rng.between(0, sky->size), rng.between(0, sky->size)};
                         velocity = {rng.between(-1, 1), rng.between(-1, 1)};
                       });
}

static Grid survey(float sky_size, Birds birds, Threats threats) {
  Grid grid(sky_size);
  birds.each([&](const Position& position, const Velocity& velocity) {
    Cell& cell = grid.at(position.x, position.y);
    cell.birds += 1;
    cell.position_sum.x += position.x;
    cell.position_sum.y += position.y;
    cell.velocity_sum.x += velocity.x;
    cell.velocity_sum.y += velocity.y;
  });
  threats.each([&](const Position& threat) {
    for (int down = -2; down <= 2; ++down) {
      for (int across = -2; across <= 2; ++across) {
        const auto x = static_cast<float>(across);
        const auto y = static_cast<float>(down);
        Cell& cell = grid.at(threat.x + x * grid.cell_size(), threat.y + y * grid.cell_size());
        cell.escape.x += x / (1 + x * x + y * y);
        cell.escape.y += y / (1 + x * x + y * y);
      }
    }
  });
  return grid;
}

static void steer(holm::Context& ctx, holm::Resource<const Flock> flock,
                  holm::Resource<const Sky> sky, Birds birds, Threats threats) {
  // Made anew in every run: state that is kept outside the world would not survive a crash.
  const Grid grid = survey(sky->size, birds, threats);
  const float dt = ctx.dt();
  const float reach = grid.cell_size() / 2;

  birds.par_each([&](holm::Entity bird, const Position& position, Velocity& velocity) {
    // Each bird has numbers of its own, so the order in which threads reach them does not matter.
    holm::Random rng = ctx.rng().fork(bird);
    // Looking a little to one side hides the lines of the grid.
    const float look_x = rng.between(-reach, reach);
    const float look_y = rng.between(-reach, reach);
    const Cell& cell = grid.at(position.x + look_x, position.y + look_y);

    Velocity pull{cell.escape.x * 900 + look_x * 30, cell.escape.y * 900 + look_y * 30};
    if (cell.birds > 0) {
      const float share = 1 / cell.birds;
      const float gather = std::max(1 - cell.birds / flock->comfort, -2.0F) * 4;
      // A cell across the sky's edge seems far away, and does not pull.
      const auto near = [&](float offset) { return std::abs(offset) < 4 * reach ? offset : 0; };
      pull.x += (cell.velocity_sum.x * share - velocity.x) * 4 +
                near(cell.position_sum.x * share - position.x) * gather;
      pull.y += (cell.velocity_sum.y * share - velocity.y) * 4 +
                near(cell.position_sum.y * share - position.y) * gather;
    }

    const Velocity wanted{velocity.x + pull.x * dt, velocity.y + pull.y * dt};
    const float scale = flock->speed / std::sqrt(wanted.x * wanted.x + wanted.y * wanted.y + 1e-6F);
    velocity = {wanted.x * scale, wanted.y * scale};
  });
}

HOLM_PLUGIN(plugin) {
  plugin.start(hatch);
  plugin.system("steer", {.stage = "ai"}, steer);
  plugin.system("hatch", {.stage = "activities"}, hatch);
}
