// Holm's side of ../workloads/mixed.hpp, in ten plugins.
#include "tests/benchmarks/workloads/mixed.hpp"

#include <array>
#include <holm/holm.hpp>

#include "tests/benchmarks/plugins/shared_types.hpp"

using namespace rules;
using holm::Commands;
using holm::Entity;
using holm::Plugin;
using holm::Query;

struct Attack {
  Entity creep, tower;
  std::uint64_t range;
};
struct Hit {
  Entity creep;
};
struct Death {
  Entity tower;
  std::int64_t bounty;
};

SHARED(kComponent, Weapon, cooldown, range);
SHARED(kComponent, Shot, fuse);
SHARED(kComponent, Score, points);
SHARED(kEvent, Attack, creep, tower, range);
SHARED(kEvent, Hit, creep);
SHARED(kEvent, Death, tower, bounty);

namespace {

void spawning(Plugin& plugin) {
  plugin.start([](Commands& commands) {
    for (std::uint32_t n = 0, towers = setting("ENTITIES"); n < towers; ++n)
      commands.spawn(tower_position(n), tower_timer(n), Score{}, kTowerSprite);
  });
  plugin.system("spawn_creeps", {.stage = "input"},
                [](Query<const Position, Timer> towers, Commands& commands) {
                  towers.each([&](Entity tower, const Position& position, Timer& timer) {
                    if (const auto creep = attract(position, timer)) {
                      commands.spawn(creep->position, creep->health, creep->weapon, Velocity{},
                                     Sprite{}, Target{tower});
                    }
                  });
                });
}

void steering(Plugin& plugin) {
  plugin.system(
      "pursue", {.stage = "movement"},
      [](Query<Velocity, const Position, const Target> all, Query<const Position> positions) {
        all.each([positions](Velocity& velocity, const Position& position, const Target& target) {
          if (const Position* found = positions.get(target.entity))
            pursue(velocity, position, *found);
        });
      });
}

void motion(Plugin& plugin) {
  plugin.system("advance", {.stage = "movement"},
                [](Query<Position, const Velocity> all) { all.each(advance); });
}

void weapons(Plugin& plugin) {
  plugin.system("attack", {.stage = "combat"},
                [](Query<Weapon, const Target> creeps, holm::Writer<Attack> attacks) {
                  creeps.each([&](Entity creep, Weapon& weapon, const Target& target) {
                    if (fires(weapon)) attacks.send({creep, target.entity, weapon.range});
                  });
                });
}

void defence(Plugin& plugin) {
  plugin.on<Attack>("return_fire", {.stage = "combat"},
                    [](const Attack& attack, Query<const Position> positions, Commands& commands) {
                      commands.spawn(*positions.get(attack.tower), Velocity{}, kShotSprite,
                                     Shot{static_cast<std::uint32_t>(attack.range)},
                                     Target{attack.creep});
                    });
}

void shots(Plugin& plugin) {
  plugin.system("land", {.stage = "ai"},
                [](Query<Shot, const Target> all, holm::Writer<Hit> hits, Commands& commands) {
                  all.each([&](Entity entity, Shot& shot, const Target& target) {
                    if (!lands(shot)) return;
                    hits.send({target.entity});
                    commands.despawn(entity);
                  });
                });
}

void health(Plugin& plugin) {
  plugin.on<Hit>("wound", {.stage = "ai"}, [](const Hit& hit, Query<Health> healths) {
    if (Health* found = healths.get(hit.creep)) found->now -= kShotPower;
  });
  plugin.system(
      "die", {.stage = "ai"},
      [](Query<const Health, const Target> creeps, holm::Writer<Death> deaths, Commands& commands) {
        creeps.each([&](Entity creep, const Health& own, const Target& target) {
          if (own.now > 0) return;
          deaths.send({target.entity, own.most});
          commands.despawn(creep);
        });
      });
}

void scoring(Plugin& plugin) {
  plugin.on<Death>("reward", {.stage = "activities"}, [](const Death& death, Query<Score> scores) {
    scores.get(death.tower)->points += static_cast<std::int32_t>(death.bounty);
  });
}

void sprites(Plugin& plugin) {
  plugin.system("show_health", {.stage = "activities"},
                [](Query<Sprite, const Health> all) { all.each(show_health); });
}

void drawing(Plugin& plugin) { plugin.system("draw", {.stage = "cleanup"}, draw_all); }

}  // namespace

HOLM_PLUGIN(plugin) {
  constexpr std::array kPlugins{spawning, steering, motion,  weapons, defence,
                                shots,    health,   scoring, sprites, drawing};
  kPlugins.at(number_of(plugin))(plugin);
}
