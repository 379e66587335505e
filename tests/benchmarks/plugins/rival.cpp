// Holm's side of ../peers.cpp. The package "first" declares the types, and the same source is built
// again for the others, which import them.
#include <cstdlib>
#include <holm/holm.hpp>
#include <string>
#include <utility>
#include <vector>

#include "rules.hpp"

using namespace rules;

struct Target {
  holm::Entity entity;
};
struct Member {};
struct Counter {
  float n;
};
HOLM_COMPONENT(Counter, n);

#ifdef FIRST
#define SHARED(role, T, ...) HOLM_DETAIL_IMPORT(role, #T, T, __VA_ARGS__)
#else
#define SHARED(role, T, ...) HOLM_DETAIL_IMPORT(role, "first." #T, T, __VA_ARGS__)
#endif
SHARED(kComponent, Position, x, y, z);
SHARED(kComponent, Velocity, x, y, z);
SHARED(kComponent, Timer, ticks, seconds, luck);
SHARED(kComponent, Health, now, most, state);
SHARED(kComponent, Damage, attack, defence);
SHARED(kComponent, Sprite, glyph);
SHARED(kComponent, Target, entity);
SHARED(kComponent, Member);
SHARED(kResource, Canvas, cells);

// NOLINTBEGIN(bugprone-macro-parentheses): `T` names a type.
#define TAG(T) \
  struct T {}; \
  HOLM_COMPONENT(T)
// NOLINTEND(bugprone-macro-parentheses)
TAG(T0);
TAG(T1);
TAG(T2);
TAG(T3);
TAG(T4);
TAG(T5);
TAG(T6);
TAG(T7);
TAG(T8);
TAG(T9);

namespace {

std::string setting(const char* name) { return std::getenv(name); }

template <class... Terms, class Rule>
void each(holm::Plugin& plugin, const std::string& name, const char* stage, Rule rule) {
  plugin.system(name, {.stage = stage},
                [rule, is_parallel = setting("THREADS") != "1"](holm::Query<Terms...> all) {
                  is_parallel ? all.par_each(rule) : all.each(rule);
                });
}

holm::Batch spawn_movers(holm::Commands& commands, std::uint32_t count) {
  return commands.spawn_batch(count, [](std::uint32_t n, Position& position, Velocity& velocity) {
    position = Body{n}.position();
    velocity = Body{n}.velocity();
  });
}

template <class... Tags>
void tag(holm::Commands& commands, holm::Entity entity, std::uint32_t bits) {
  ((std::exchange(bits, bits / 2) % 2 == 1 ? commands.add(entity, Tags{}) : void()), ...);
}

void spawn_actor(holm::Commands& commands, Body body) {
  const holm::Entity entity = commands.spawn(body.position(), Sprite{});
  if (body.n % 4 != 3) commands.add(entity, body.velocity());
  if (body.n % 4 < 2) commands.add(entity, body.timer());
  if (body.n % 4 != 0) commands.add(entity, body.health(), body.damage());
}

void populate(holm::Commands& commands, const std::string& workload, std::uint32_t count) {
  if (workload == "crowd") {
    commands.spawn_batch(count, Member{});
  } else if (workload == "seven") {
    for (std::uint32_t n = 0; n < count; ++n) spawn_actor(commands, {n});
  } else if (workload != "structure") {
    const holm::Batch all = spawn_movers(commands, count);
    for (std::uint32_t n = 0; n < count; ++n) {
      if (workload == "lookup") commands.add(all[n], Target{all[Body{n}.target(count)]});
      if (workload == "archetypes")
        tag<T0, T1, T2, T3, T4, T5, T6, T7, T8, T9>(commands, all[n], n % 1000);
    }
  }
}

void declare_seven(holm::Plugin& plugin) {
  if (plugin.name() == "first") {
    each<Position, const Velocity>(plugin, "advance", "movement", advance);
    each<Timer>(plugin, "count_time", "movement", count_time);
    each<const Position, Velocity, Timer>(plugin, "steer", "movement", steer);
  } else if (plugin.name() == "p1") {
    each<Health>(plugin, "live", "combat", live);
    each<Health, const Damage>(plugin, "hurt", "combat", hurt);
  } else {
    each<Sprite, const Health>(plugin, "dress", "cleanup", dress);
    plugin.system("draw", {.stage = "cleanup"},
                  [](holm::Query<const Position, const Sprite> all, holm::Resource<Canvas> world) {
                    Canvas& canvas = *world = {};
                    all.each([&](const Position& p, const Sprite& s) { draw(canvas, p, s); });
                  });
  }
}

void declare_structure(holm::Plugin& plugin, std::uint32_t count) {
  plugin.system("restructure", [count](holm::Context& ctx, holm::Commands& commands,
                                       holm::Query<holm::With<Position>> all) {
    const std::uint64_t phase = ctx.tick() % 4;
    if (phase == 0) spawn_movers(commands, count);
    if (phase == 1) all.each([&](holm::Entity entity) { commands.add(entity, Body{0}.health()); });
    if (phase == 2) all.each([&](holm::Entity entity) { commands.remove<Health>(entity); });
    if (phase == 3) all.each([&](holm::Entity entity) { commands.despawn(entity); });
  });
}

void declare_lookup(holm::Plugin& plugin) {
  plugin.system("look",
                [is_parallel = setting("THREADS") != "1"](holm::Query<Velocity, const Target> all,
                                                          holm::Query<const Position> positions) {
                  const auto look = [positions](Velocity& velocity, const Target& target) {
                    if (const Position* position = positions.get(target.entity))
                      velocity.x += position->x;
                  };
                  is_parallel ? all.par_each(look) : all.each(look);
                });
}

void declare_crowd(holm::Plugin& plugin) {
  plugin.start([](holm::Query<holm::With<Member>> all, holm::Commands& commands) {
    all.each([&](holm::Entity entity) { commands.add(entity, Counter{}); });
  });
  float wave = 0;
  for (const char* stage : {"input", "movement", "combat", "ai", "cleanup"})
    each<Counter>(plugin, stage, stage, [step = ++wave](Counter& counter) { counter.n += step; });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const std::string workload = setting("WORKLOAD");
  const std::uint32_t count = std::stoul(setting("ENTITIES"));
  if (plugin.name() == "first")
    plugin.start([=](holm::Commands& commands) { populate(commands, workload, count); });
  if (workload == "move" || workload == "archetypes")
    each<Position, const Velocity>(plugin, "advance", "movement", advance);
  if (workload == "seven") declare_seven(plugin);
  if (workload == "structure") declare_structure(plugin, count);
  if (workload == "lookup") declare_lookup(plugin);
  if (workload == "crowd") declare_crowd(plugin);
}
