// A world that never settles: creatures move, are renamed, die and leave heirs. With its visitors
// it uses every part of the world, so that any slip changes the hash.
#include <holm/holm.hpp>
#include <string>
#include <vector>

#include "tests/promises/plugins/colony_types.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace colony {

HOLM_COMPONENT(Body, x, y, vx, vy);
HOLM_COMPONENT(Life, age, span, mother);
HOLM_COMPONENT(Name, text, renamed_at);
HOLM_EVENT(Died, who, heir, epitaph);

namespace {

using holm::promises::trap;

constexpr int kCreatures = 600;

holm::Entity give_birth(holm::Commands& commands, holm::Random& rng, holm::Entity mother) {
  return commands.spawn(
      Body{rng.between(-50, 50), rng.between(-50, 50)},
      Life{.span = static_cast<std::uint16_t>(5 + rng.below(100)), .mother = mother},
      Name{"child of " + std::to_string(mother.id())});
}

void start(holm::Context& ctx, holm::Commands& commands) {
  trap("start");
  for (int i = 0; i < kCreatures; ++i) give_birth(commands, ctx.rng(), {});
}

void age(holm::Context& ctx, holm::Query<Life, Name> creatures, holm::Commands& commands,
         holm::Writer<Died> deaths) {
  trap("age", ctx.tick());
  creatures.each([&](holm::Entity creature, Life& life, Name& name) {
    if (ctx.rng().chance(0.02)) {
      std::vector<std::uint32_t> ages = name.renamed_at.to_vector();
      ages.push_back(life.age);
      name = {name.text.str() + "+" + std::to_string(ctx.rng().below(1000)), ages};
    }
    if (++life.age < life.span) return;
    commands.despawn(creature);
    deaths.send({creature, give_birth(commands, ctx.rng(), creature), name.text.str() + " rests"});
  });
}

void move(holm::Context& ctx, holm::Query<Body> bodies) {
  trap("move", ctx.tick());
  bodies.each([dt = ctx.dt()](Body& body) {
    body.x += body.vx * dt;
    body.y += body.vy * dt;
  });
}

}  // namespace
}  // namespace colony

HOLM_PLUGIN(plugin) {
  plugin.start(colony::start);
  plugin.system("age", {.stage = "input"}, colony::age);
  plugin.system("move", {.stage = "movement"}, colony::move);
}
