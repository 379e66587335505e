// Holm's side of the workloads in ../workloads/rules.hpp, but for "counters" and "mixed".
#include <cstdlib>
#include <holm/holm.hpp>
#include <string>
#include <utility>

#include "tests/benchmarks/plugins/shared_types.hpp"

using namespace rules;

/// The entity that "churn" spawned last, or the first one of "sparse".
struct Marked {
  holm::Entity entity;
};

SHARED(kComponent, Position2d, x, y);
SHARED(kComponent, Velocity2d, x, y);
SHARED(kComponent, Damage, attack, defence);
SHARED(kResource, Marked, entity);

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
TAG(T10);
TAG(T11);
TAG(T12);
TAG(T13);

namespace {

template <class... Terms, class Rule>
void each(holm::Plugin& plugin, const std::string& name, const char* stage, Rule rule) {
  plugin.system(name, {.stage = stage},
                [rule, is_parallel = setting("THREADS") > 1](holm::Query<Terms...> all) {
                  is_parallel ? all.par_each(rule) : all.each(rule);
                });
}

holm::Batch spawn_movers(holm::Commands& commands) {
  return commands.spawn_batch(setting("ENTITIES"),
                              [](std::uint32_t n, Position& position, Velocity& velocity) {
                                position = Body{n}.position();
                                velocity = Body{n}.velocity();
                              });
}

template <class... Tags>
void add_tags(holm::Commands& commands, holm::Entity entity, std::uint32_t bits) {
  ((std::exchange(bits, bits / 2) % 2 == 1 ? commands.add(entity, Tags{}) : void()), ...);
}

void put_in_archetype(holm::Commands& commands, holm::Entity entity, std::uint32_t archetype) {
  add_tags<T0, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13>(commands, entity, archetype);
}

void declare_move(holm::Plugin& plugin) {
  plugin.start([](holm::Commands& commands) { spawn_movers(commands); });
  each<Position, const Velocity>(plugin, "advance", "movement", advance);
}

void declare_move2d(holm::Plugin& plugin) {
  plugin.start([](holm::Commands& commands) {
    commands.spawn_batch(setting("ENTITIES"),
                         [](std::uint32_t n, Position2d& position, Velocity2d& velocity) {
                           position = Body{n}.position2d();
                           velocity = Body{n}.velocity2d();
                         });
  });
  each<Position2d, const Velocity2d>(plugin, "advance", "movement", advance2d);
}

void spawn_actors(holm::Commands& commands) {
  for (std::uint32_t n = 0, count = setting("ENTITIES"); n < count; ++n) {
    const Body body{n};
    const holm::Entity entity = commands.spawn(body.position(), Sprite{});
    if (body.moves()) commands.add(entity, body.velocity());
    if (body.steers()) commands.add(entity, body.timer());
    if (body.fights()) commands.add(entity, body.health(), body.damage());
  }
}

void declare_seven(holm::Plugin& plugin) {
  if (number_of(plugin) == 0) {
    plugin.start(spawn_actors);
    each<Position, const Velocity>(plugin, "advance", "movement", advance);
    each<Timer>(plugin, "count_time", "movement", count_time);
    each<const Position, Velocity, Timer>(plugin, "steer", "movement", steer);
  } else if (number_of(plugin) == 1) {
    each<Health>(plugin, "live", "combat", live);
    each<Health, const Damage>(plugin, "hurt", "combat", hurt);
  } else {
    each<Sprite, const Health>(plugin, "dress", "cleanup", dress);
    plugin.system("draw", {.stage = "cleanup"}, draw_all);
  }
}

void declare_structure(holm::Plugin& plugin) {
  plugin.system("restructure", [](holm::Context& ctx, holm::Commands& commands,
                                  holm::Query<holm::With<Position>> all) {
    const std::uint64_t phase = ctx.tick() % 4;
    if (phase == 0) spawn_movers(commands);
    if (phase == 1) all.each([&](holm::Entity entity) { commands.add(entity, Body{0}.health()); });
    if (phase == 2) all.each([&](holm::Entity entity) { commands.remove<Health>(entity); });
    if (phase == 3) all.each([&](holm::Entity entity) { commands.despawn(entity); });
  });
}

void declare_archetypes(holm::Plugin& plugin) {
  plugin.start([archetypes = setting("ARCHETYPES")](holm::Commands& commands) {
    const holm::Batch all = spawn_movers(commands);
    for (std::uint32_t n = 0; n < all.size(); ++n)
      put_in_archetype(commands, all[n], n % archetypes);
  });
  each<Position, const Velocity>(plugin, "advance", "movement", advance);
}

void declare_churn(holm::Plugin& plugin) {
  declare_archetypes(plugin);
  plugin.system("churn", {.stage = "cleanup"},
                [archetypes = setting("ARCHETYPES")](holm::Context& ctx, holm::Commands& commands,
                                                     holm::Resource<Marked> last) {
                  const Body body{static_cast<std::uint32_t>(ctx.tick())};
                  if (last->entity) commands.despawn(last->entity);
                  last->entity = commands.spawn(body.position(), body.velocity());
                  put_in_archetype(commands, last->entity, body.n % archetypes);
                });
}

void declare_lookup(holm::Plugin& plugin) {
  plugin.start([](holm::Commands& commands) {
    const holm::Batch all = spawn_movers(commands);
    for (std::uint32_t n = 0; n < all.size(); ++n)
      commands.add(all[n], Target{all[Body{n}.target(all.size())]});
  });
  plugin.system("look",
                [is_parallel = setting("THREADS") > 1](holm::Query<Velocity, const Target> all,
                                                       holm::Query<const Position> positions) {
                  const auto look = [positions](Velocity& velocity, const Target& target) {
                    if (const Position* position = positions.get(target.entity))
                      velocity.x += position->x;
                  };
                  is_parallel ? all.par_each(look) : all.each(look);
                });
}

// A new world's ids are consecutive. A list of them would add its cache misses to both sides of the
// ratio.
void declare_sparse(holm::Plugin& plugin) {
  plugin.start([](holm::Commands& commands, holm::Resource<Marked> first) {
    first->entity = spawn_movers(commands)[0];
  });
  plugin.system("write_few", [](holm::Context& ctx, holm::Query<Position> all,
                                holm::Resource<const Marked> first) {
    pick_few(ctx.tick(), all.count(), [all, id = first->entity.id()](std::uint32_t n) {
      all.get(holm::Entity(id + n))->x += 1;
    });
  });
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const std::string workload = std::getenv("WORKLOAD");
  if (workload == "move") declare_move(plugin);
  if (workload == "move2d") declare_move2d(plugin);
  if (workload == "seven") declare_seven(plugin);
  if (workload == "structure") declare_structure(plugin);
  if (workload == "archetypes") declare_archetypes(plugin);
  if (workload == "churn") declare_churn(plugin);
  if (workload == "lookup") declare_lookup(plugin);
  if (workload == "sparse") declare_sparse(plugin);
}
