// What the package shows to others. docs/particles.md describes it.
#pragma once

#include <array>
#include <deps/renderer.hpp>
#include <holm/holm.hpp>

// What an Emitter and a Burst share. They hold these side by side with their own fields, and not as
// a nested struct, which users would have to spell and which would not have these defaults.
#define PARTICLE_STYLE_MEMBERS                                                \
  float life = 1;                                                             \
  float life_variation = 0;                                                   \
  deps::renderer::ParticleShape shape = deps::renderer::ParticleShape::point; \
  std::array<float, 3> extent = {1, 1, 1};                                    \
  bool flat = false;                                                          \
  std::array<float, 3> direction = {0, 1, 0};                                 \
  float spread = kDefaultSpread;                                              \
  float speed = 2.5F;                                                         \
  float speed_variation = 0.5F;                                               \
  float radial_speed = 0;                                                     \
  float inherit_velocity = 0;                                                 \
  std::array<float, 3> gravity = {};                                          \
  float drag = 0;                                                             \
  float spin = 0;                                                             \
  float size = 0.25F;                                                         \
  float size_variation = 0.5F;                                                \
  holm::List<float> sizes = {};                                               \
  float stretch = 0;                                                          \
  std::array<float, 4> color = {1, 1, 1, 1};                                  \
  holm::List<std::array<float, 4>> colors = {};                               \
  float brightness = 1;                                                       \
  bool additive = false;                                                      \
  holm::String image = {};                                                    \
  std::array<std::uint16_t, 2> frames = {1, 1};                               \
  std::int32_t layer = 0
#define PARTICLE_STYLE_NAMES                                                                     \
  life, life_variation, shape, extent, flat, direction, spread, speed, speed_variation,          \
      radial_speed, inherit_velocity, gravity, drag, spin, size, size_variation, sizes, stretch, \
      color, colors, brightness, additive, image, frames, layer

struct Emitter {
  static constexpr float kDefaultSpread = 25;

  bool emitting = true;
  float rate = 0;  ///< In a second.
  std::uint32_t burst = 0;
  float burst_interval = 0;  ///< 0 for one burst, at the start.
  float duration = 0;        ///< 0 for no end.
  bool prewarm = false;
  bool local = false;
  PARTICLE_STYLE_MEMBERS;
};
HOLM_COMPONENT(Emitter, emitting, rate, burst, burst_interval, duration, prewarm, local,
               PARTICLE_STYLE_NAMES);
HOLM_ATTRIBUTE(Emitter, "replicated");

/// Particles at once, with no emitter.
struct Burst {
  static constexpr float kDefaultSpread = 180;

  std::array<float, 3> position = {};
  std::array<float, 3> rotation = {};
  std::uint32_t count = 30;
  PARTICLE_STYLE_MEMBERS;
};
HOLM_EVENT(Burst, position, rotation, count, PARTICLE_STYLE_NAMES);
HOLM_ATTRIBUTE(Burst, "replicated");

/// How far an entity's Emitter has got. The package adds it.
struct EmitterState {
  holm::Entity group;       ///< Which takes its next particles, if it has room.
  std::uint64_t ticks = 0;  ///< For which it has been emitting.
  double due = 0;           ///< How many intervals away the next birth is; below 1.
  std::uint32_t seed = 0;   ///< The next particle's.
  deps::renderer::ParticleOrigin place = {};  ///< At the end of the last tick.
};
HOLM_COMPONENT(EmitterState, group, ticks, due, seed, place);

/// Beside a ParticleGroup that the package has spawned, and will despawn.
struct EmittedBy {
  holm::Entity emitter;  ///< Null for a Burst.
  bool local = false;
  double end = 0;  ///< When the last particle is gone, on the group's clock.
};
HOLM_COMPONENT(EmittedBy, emitter, local, end);
