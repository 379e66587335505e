// Only for show: no rule reads what is made here.
#include <algorithm>
#include <cmath>
#include <deps/audio.hpp>
#include <deps/horde.hpp>
#include <deps/renderer.hpp>
#include <deps/transform.hpp>
#include <deps/weapons.hpp>
#include <holm/holm.hpp>
#include <string>

struct Spark {
  std::array<float, 3> velocity = {};
  float gravity = 0;
  float life = 0.5F;
};
HOLM_COMPONENT(Spark, velocity, gravity, life);

/// How red the edges of the screen are.
struct Pain {
  float strength = 0;
};
HOLM_RESOURCE(Pain, strength);

namespace {

using deps::audio::Play;
using deps::renderer::Sprite;
using deps::renderer::Text;
using deps::transform::Transform;
using Triple = std::array<float, 3>;

/// Of the hits and deaths in one tick, only so many show.
constexpr std::size_t kMaxShown = 12;

void spawn_glow(holm::Commands& commands, Triple at, float size, Triple color, const Spark& spark) {
  commands.spawn(spark, Transform{at, {}, {size, size, size}},
                 Sprite{.image = "images/glow.png",
                        .color = {color[0], color[1], color[2], 1},
                        .billboard = true,
                        .additive = true});
}

void count_out(holm::Reader<deps::horde::Hit> hits, holm::Context& ctx, holm::Writer<Play> sounds,
               holm::Commands& commands) {
  for (std::size_t n = 0; n < std::min(hits.size(), kMaxShown); ++n) {
    const deps::horde::Hit& hit = hits[n];
    const bool is_heavy = hit.damage >= 25;
    commands.spawn(Spark{{ctx.rng().between(-1.0F, 1.0F), 5, 0}, 10, 0.55F},
                   Transform{{hit.at[0], 1.5F, hit.at[1]}},
                   Text{.text = std::to_string(std::lround(hit.damage)),
                        .color = {1, is_heavy ? 0.8F : 1, is_heavy ? 0.25F : 1, 1},
                        .size = is_heavy ? 0.6F : 0.42F,
                        .layer = 1,
                        .bold = true});
  }
  sounds.send({"sounds/hit.wav", 0.3F});
}

void burst(holm::Reader<deps::horde::Died> deaths, holm::Context& ctx, holm::Writer<Play> sounds,
           holm::Commands& commands) {
  for (std::size_t n = 0; n < std::min(deaths.size(), kMaxShown); ++n) {
    const deps::horde::Died& died = deaths[n];
    const Triple at = {died.at[0], 0.4F + died.radius, died.at[1]};
    const auto spread = [&] { return ctx.rng().between(-6.0F, 6.0F) * std::sqrt(died.radius); };
    spawn_glow(commands, at, 6 * died.radius, died.color, {.life = 0.2F});
    for (int left = static_cast<int>(20 * died.radius); left > 0; --left) {
      spawn_glow(commands, at, 0.55F, died.color, {{spread(), 4 + spread() / 2, spread()}, 16});
    }
  }
  sounds.send({"sounds/pop.wav", 0.45F});
}

void trail(
    holm::Query<const deps::weapons::Shot, const Transform, const deps::renderer::Material> shots,
    holm::Commands& commands) {
  shots.each([&](const deps::weapons::Shot& shot, const Transform& transform,
                 const deps::renderer::Material& material) {
    if (shot.orbit == 0 && shot.velocity == std::array<float, 2>{}) return;
    const auto [red, green, blue, alpha] = material.color;
    spawn_glow(commands, transform.position, 2.6F * shot.radius,
               {red * alpha, green * alpha, blue * alpha}, {.life = 0.2F});
  });
}

void drift(holm::Context& ctx,
           holm::Query<Spark, Transform, holm::Optional<Sprite>, holm::Optional<Text>> sparks,
           holm::Resource<Pain> pain, holm::Commands& commands) {
  const float dt = ctx.dt();
  pain->strength = std::max(pain->strength - 2 * dt, 0.0F);
  sparks.each(
      [&](holm::Entity entity, Spark& spark, Transform& transform, Sprite* sprite, Text* text) {
        spark.life -= dt;
        spark.velocity[1] -= spark.gravity * dt;
        for (int axis = 0; axis < 3; ++axis) transform.position[axis] += spark.velocity[axis] * dt;
        const float alpha = std::clamp(spark.life * 4, 0.0F, 1.0F);
        if (sprite != nullptr) sprite->color[3] = alpha;
        if (text != nullptr) text->color[3] = alpha;
        if (spark.life <= 0) commands.despawn(entity);
      });
}

void wince(const deps::horde::Bitten& bitten, holm::Resource<Pain> pain,
           holm::Writer<Play> sounds) {
  pain->strength = std::min(0.5F + bitten.damage / 10, 1.0F);
  sounds.send({"sounds/hurt.wav", 0.6F});
}

void shade(holm::Resource<const Pain> pain, holm::Resource<const deps::renderer::Screen> screen,
           holm::Writer<deps::renderer::Draw> draws) {
  deps::renderer::Draw edges;
  edges.width = 720.0F * screen->width / std::max<float>(screen->height, 1);
  edges.height = 720;
  edges.color = {0.02F + 0.8F * pain->strength, 0.01F, 0.08F, 0.8F};
  edges.image = "images/edges.png";
  draws.send(edges);
}

}  // namespace

HOLM_PLUGIN(plugin) {
  plugin.on<deps::horde::Hit>("count_out", {.stage = "cleanup"}, count_out);
  plugin.on<deps::horde::Died>("burst", {.stage = "cleanup"}, burst);
  plugin.on<deps::horde::Bitten>("wince", {.stage = "cleanup"}, wince);
  plugin.system("trail", {.stage = "cleanup"}, trail);
  plugin.system("drift", {.stage = "cleanup"}, drift);
  plugin.system("shade", {.tick = holm::Frame()}, shade);
}
