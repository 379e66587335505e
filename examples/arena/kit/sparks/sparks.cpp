// Only for show: no rule reads what is made here.
#include <algorithm>
#include <cmath>
#include <deps/audio.hpp>
#include <deps/horde.hpp>
#include <deps/particles.hpp>
#include <deps/renderer.hpp>
#include <deps/transform.hpp>
#include <deps/weapons.hpp>
#include <holm/holm.hpp>
#include <string>

/// A Text that jumps out of an enemy, and fades.
struct DamageNumber {
  std::array<float, 2> velocity = {};
  float life = 0.55F;
};
HOLM_COMPONENT(DamageNumber, velocity, life);

/// How red the edges of the screen are.
struct Pain {
  float strength = 0;
};
HOLM_RESOURCE(Pain, strength);

namespace {

using deps::audio::Play;
using deps::particles::Burst;
using deps::particles::Emitter;
using deps::renderer::Material;
using deps::renderer::ParticleShape;
using deps::renderer::Text;
using deps::transform::Transform;
using deps::weapons::Shot;

/// Of the hits and deaths in one tick, only so many show.
constexpr std::size_t kMaxShown = 12;

void count_out(holm::Reader<deps::horde::Hit> hits, holm::Context& ctx, holm::Writer<Burst> bursts,
               holm::Writer<Play> sounds, holm::Commands& commands) {
  for (const deps::horde::Hit& hit : hits.first(std::min(hits.size(), kMaxShown))) {
    const bool is_heavy = hit.damage >= 25;
    commands.spawn(DamageNumber{{ctx.rng().between(-1.0F, 1.0F), 5}},
                   Transform{{hit.at[0], 1.5F, hit.at[1]}},
                   Text{.text = std::to_string(std::lround(hit.damage)),
                        .color = {1, is_heavy ? 0.8F : 1, is_heavy ? 0.25F : 1, 1},
                        .size = is_heavy ? 0.6F : 0.42F,
                        .layer = 1,
                        .bold = true});
    bursts.send({.position = {hit.at[0], 0.8F, hit.at[1]},
                 .count = 6,
                 .life = 0.25F,
                 .direction = {hit.push[0], 2, hit.push[1]},
                 .spread = 50,
                 .speed = 12,
                 .drag = 5,
                 .size = 0.1F,
                 .stretch = 0.06F,
                 .color = {1, 0.85F, 0.5F, 1},
                 .brightness = 5,
                 .additive = true});
  }
  sounds.send({"sounds/hit.wav", 0.3F});
}

void shatter(holm::Reader<deps::horde::Died> deaths, holm::Writer<Burst> bursts,
             holm::Writer<Play> sounds) {
  for (const deps::horde::Died& died : deaths.first(std::min(deaths.size(), kMaxShown))) {
    bursts.send({.position = {died.at[0], 0.4F + died.radius, died.at[1]},
                 .count = static_cast<std::uint32_t>(56 * died.radius),
                 .life = 0.7F,
                 .life_variation = 0.5F,
                 .spread = 80,
                 .speed = 13 * std::sqrt(died.radius),
                 .speed_variation = 0.7F,
                 .gravity = {0, -14, 0},
                 .drag = 2,
                 .size = 0.3F,
                 .sizes = {1.4F, 0.8F, 0.3F},
                 .stretch = 0.03F,
                 .color = {died.color[0], died.color[1], died.color[2], 1},
                 .brightness = 4,
                 .additive = true});
  }
  sounds.send({"sounds/pop.wav", 0.45F});
}

/// A shot is as large as its Transform's scale, which also stretches its emitter's shape.
Emitter emitter_for(const Shot& shot, const Material& material) {
  Emitter emitter{.life = 0.35F,
                  .life_variation = 0.5F,
                  .size = 0.3F,
                  .sizes = {1, 0.2F},
                  .color = material.color,
                  .brightness = 4,
                  .additive = true};
  if (shot.orbit != 0 || shot.velocity != std::array<float, 2>{}) {
    emitter.rate = 110;
    emitter.shape = ParticleShape::sphere;
    emitter.extent = {0.5F, 0.3F, 0.5F};
    emitter.spread = 180;
    emitter.speed = 0.8F;
  } else if (shot.growth > 0) {
    emitter.rate = 600;
    emitter.shape = ParticleShape::ring;
    emitter.size = 0.2F;
    emitter.life = 0.5F;
  } else {
    emitter.burst = 40;
    emitter.shape = ParticleShape::disc;
    emitter.speed = 7;
    emitter.radial_speed = 5;
    emitter.size = 0.12F;
    emitter.stretch = 0.06F;
  }
  return emitter;
}

void trail(holm::Query<const Shot, const Material, holm::Without<Emitter>> shots,
           holm::Commands& commands) {
  shots.each([&](holm::Entity entity, const Shot& shot, const Material& material) {
    commands.add(entity, emitter_for(shot, material));
  });
}

void drift(holm::Context& ctx, holm::Query<DamageNumber, Transform, Text> numbers,
           holm::Commands& commands) {
  const float dt = ctx.dt();
  numbers.each([&](holm::Entity entity, DamageNumber& number, Transform& transform, Text& text) {
    number.life -= dt;
    number.velocity[1] -= 10 * dt;
    for (int axis = 0; axis < 2; ++axis) transform.position[axis] += number.velocity[axis] * dt;
    text.color[3] = std::clamp(number.life * 4, 0.0F, 1.0F);
    if (number.life <= 0) commands.despawn(entity);
  });
}

void wince(const deps::horde::Bitten& bitten, holm::Resource<Pain> pain,
           holm::Writer<Play> sounds) {
  pain->strength = std::min(0.5F + bitten.damage / 10, 1.0F);
  sounds.send({"sounds/hurt.wav", 0.6F});
}

void shade(holm::Context& ctx, holm::Resource<Pain> pain,
           holm::Resource<deps::renderer::Environment> environment) {
  pain->strength = std::max(pain->strength - 2 * ctx.dt(), 0.0F);
  environment->vignette_color = {0.02F + 0.8F * pain->strength, 0.01F, 0.08F};
}

}  // namespace

HOLM_PLUGIN(plugin) {
  plugin.on<deps::horde::Hit>("count_out", {.stage = "cleanup"}, count_out);
  plugin.on<deps::horde::Died>("shatter", {.stage = "cleanup"}, shatter);
  plugin.on<deps::horde::Bitten>("wince", {.stage = "cleanup"}, wince);
  plugin.system("trail", {.stage = "cleanup"}, trail);
  plugin.system("drift", {.stage = "cleanup"}, drift);
  plugin.system("shade", {.stage = "cleanup"}, shade);
}
