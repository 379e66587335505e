// The second step of docs/lifecycle.md: one loop, with its state in the world.
#include <cstdio>
#include <holm/holm.hpp>

struct Drop {
  float height = 9;
};
HOLM_COMPONENT(Drop, height);

struct Barrel {
  int litres = 0;
};
HOLM_RESOURCE(Barrel, litres);

static void init(holm::Commands& commands) {
  commands.spawn(Drop{3});
  commands.spawn(Drop{5});
}

static void update(holm::Context& ctx, holm::Query<Drop> drops, holm::Resource<Barrel> barrel,
                   holm::Commands& commands) {
  drops.each([&](holm::Entity entity, Drop& drop) {
    drop.height -= 4 * ctx.dt();
    if (drop.height >= 0) return;
    commands.despawn(entity);
    std::printf("%d litres\n", ++barrel->litres);
  });
  if (ctx.tick() % 30 == 29) commands.spawn(Drop{});
}

HOLM_PLUGIN(plugin) { plugin.loop(init, update); }
