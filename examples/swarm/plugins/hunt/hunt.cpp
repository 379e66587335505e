// Hawks chase birds and catch them. The hawks themselves come from the game's scene.
#include <cmath>
#include <cstdio>
#include <deps/flock.hpp>
#include <deps/motion.hpp>
#include <holm/holm.hpp>
#include <limits>

using deps::flock::Bird;
using deps::motion::Position;
using deps::motion::Velocity;

struct Hawk {
  float speed = 70;
  holm::Entity prey;
  /// Seconds for which it glides before it picks new prey.
  float rest = 0;
};
HOLM_COMPONENT(Hawk, speed, prey, rest);

struct Caught {
  holm::Entity bird;
};
HOLM_EVENT(Caught, bird);

struct Tally {
  std::uint32_t catches = 0;
};
HOLM_RESOURCE(Tally, catches);

using Birds = holm::Query<const Position, holm::With<Bird>>;

constexpr float kReach = 2;
constexpr float kSight = 200;

static float squared_distance(const Position& from, const Position& to) {
  return (to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y);
}

static holm::Entity nearest(Birds birds, const Position& place) {
  holm::Entity best;
  float least = std::numeric_limits<float>::max();
  birds.each([&](holm::Entity bird, const Position& position) {
    if (const float squared = squared_distance(place, position); squared < least) {
      least = squared;
      best = bird;
    }
  });
  return best;
}

static void chase(holm::Context& ctx, holm::Query<Hawk, const Position, Velocity> hawks,
                  Birds birds, holm::Writer<Caught> caught) {
  hawks.each([&](Hawk& hawk, const Position& position, Velocity& velocity) {
    hawk.rest -= ctx.dt();
    if (hawk.rest > 0) return;

    // The id of a bird that another hawk caught finds nothing.
    const Position* prey = birds.get(hawk.prey);
    if (prey == nullptr || squared_distance(position, *prey) > kSight * kSight) {
      hawk.prey = nearest(birds, position);
      return;
    }

    const float distance = std::sqrt(squared_distance(position, *prey));
    if (distance < kReach) {
      caught.send({hawk.prey});
      hawk.rest = ctx.rng().between(0.1F, 0.5F);
    } else {
      velocity.x = (prey->x - position.x) / distance * hawk.speed;
      velocity.y = (prey->y - position.y) / distance * hawk.speed;
    }
  });
}

HOLM_PLUGIN(plugin) {
  plugin.system("chase", {.stage = "combat"}, chase);

  // With no stage of its own, a handler runs right after the event's sender, in the same tick.
  plugin.on<Caught>(
      "eat", [](const Caught& caught, holm::Resource<Tally> tally, holm::Commands& commands) {
        commands.despawn(caught.bird);
        ++tally->catches;
      });

  plugin.system("report", {.tick = holm::Every(1), .stage = "cleanup"},
                [rate = plugin.tick_rate()](holm::Context& ctx, holm::Resource<const Tally> tally,
                                            holm::Query<holm::With<Bird>> birds) {
                  const auto seconds = static_cast<unsigned>((ctx.tick() + 1) / rate);
                  std::printf("%3u s: %zu birds, %u catches\n", seconds, birds.count(),
                              tally->catches);
                });
}
