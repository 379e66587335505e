// The packages that visit `colony`. The package's name chooses the systems.
#include <bit>
#include <holm/holm.hpp>

#include "holm/layout/random.hpp"
#include "tests/promises/plugins/colony_types.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace colony {

// What a generated <deps/colony.hpp> says.
HOLM_DETAIL_IMPORT(kComponent, "colony.Body", Body, x, y, vx, vy);
HOLM_DETAIL_IMPORT(kComponent, "colony.Life", Life, age, span, mother);
HOLM_DETAIL_IMPORT(kComponent, "colony.Name", Name, text, renamed_at);
HOLM_DETAIL_IMPORT(kEvent, "colony.Died", Died, who, heir, epitaph);

}  // namespace colony

namespace {

using colony::Body;
using holm::promises::trap;

struct Leaf {
  std::uint64_t fell_at = 0;
};
HOLM_COMPONENT(Leaf, fell_at);

struct Mourning {
  holm::String epitaph;
};
HOLM_COMPONENT(Mourning, epitaph);

/// `digest` depends on all that was ever noted, and on its order, so no slip is forgotten.
struct Chronicle {
  std::uint64_t entries = 0;
  std::uint64_t digest = 0;

  void note(std::uint64_t value) { digest = holm::layout::scramble(digest + value + ++entries); }
  void note(const holm::String& text) {
    for (const char letter : text) note(static_cast<unsigned char>(letter));
  }
};
HOLM_RESOURCE(Chronicle, entries, digest);

// Spawns in the same wave as colony.age. A leaf is a child of a creature, and goes with it.
void blow(holm::Context& ctx, holm::Query<Body> bodies, holm::Commands& commands) {
  trap("blow", ctx.tick());
  bodies.each([&](holm::Entity creature, Body& body) {
    body.vx += ctx.rng().between(-1, 1);
    body.vy += ctx.rng().between(-1, 1);
    if (ctx.rng().chance(0.005)) commands.spawn(Leaf{ctx.tick()}, holm::Parent{creature});
  });
}

void mourn(const colony::Died& died, holm::Commands& commands,
           holm::Resource<Chronicle> chronicle) {
  chronicle->note(died.who.id());
  chronicle->note(died.epitaph);
  commands.add(died.heir, Mourning{died.epitaph});
}

void record(holm::Context& ctx, holm::Query<const Body, holm::Changed<colony::Name>> renamed,
            holm::Query<const colony::Life, holm::With<Mourning>> mourners,
            holm::Removed<colony::Life> gone, holm::Commands& commands,
            holm::Resource<Chronicle> chronicle) {
  trap("record", ctx.tick());
  renamed.each([&](holm::Entity creature, const Body& body) {
    chronicle->note(creature.id() + std::bit_cast<std::uint32_t>(body.x + body.y));
  });
  mourners.each([&](holm::Entity creature, const colony::Life& life) {
    if (life.age > 3) commands.remove<Mourning>(creature);
  });
  for (const holm::Entity creature : gone) chronicle->note(creature.id());
}

}  // namespace

HOLM_PLUGIN(plugin) {
  if (plugin.name() == "wind") plugin.system("blow", {.stage = "input"}, blow);
  if (plugin.name() == "scribe") {
    plugin.on<colony::Died>("mourn", mourn);
    plugin.system("record", {.stage = "cleanup"}, record);
  }
}
