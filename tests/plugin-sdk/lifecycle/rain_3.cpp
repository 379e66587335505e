// The last step of docs/lifecycle.md: a system for each job.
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

struct Landed {
  holm::Entity drop;
};
HOLM_EVENT(Landed, drop);

static void init(holm::Commands& commands) {
  commands.spawn(Drop{3});
  commands.spawn(Drop{5});
}

static void fall(holm::Context& ctx, holm::Query<Drop> drops, holm::Writer<Landed> landed) {
  drops.each([&](holm::Entity entity, Drop& drop) {
    drop.height -= 4 * ctx.dt();
    if (drop.height < 0) landed.send({entity});
  });
}

static void collect(const Landed& landed, holm::Resource<Barrel> barrel, holm::Commands& commands) {
  commands.despawn(landed.drop);
  std::printf("%d litres\n", ++barrel->litres);
}

HOLM_PLUGIN(plugin) {
  plugin.start(init);
  plugin.system("fall", {.stage = "movement"}, fall);
  plugin.on<Landed>("collect", collect);
  plugin.system("drip", {.tick = holm::Every(0.5)},
                [](holm::Commands& commands) { commands.spawn(Drop{}); });
}
