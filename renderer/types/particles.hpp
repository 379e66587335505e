// Particles, as records of what was emitted when and where. The package particles writes them.
// A particle's place and look follow from its number and its age, so no particle is stored.
#pragma once

#include "types/colors.hpp"

enum class ParticleShape : std::uint8_t { point, sphere, box, disc, ring };
HOLM_ENUM(ParticleShape, point, sphere, box, disc, ring);

/// The fields of an Emitter that decide what becomes of a particle; see docs/particles.md.
struct ParticleStyle {
  float life = 0;
  float life_variation = 0;
  ParticleShape shape = ParticleShape::point;
  std::array<float, 3> extent = {};
  bool flat = false;
  std::array<float, 3> direction = {};
  float spread = 0;
  float speed = 0;
  float speed_variation = 0;
  float radial_speed = 0;
  float inherit_velocity = 0;
  std::array<float, 3> gravity = {};
  float drag = 0;
  float spin = 0;
  float size = 0;
  float size_variation = 0;
  holm::List<float> sizes = {};
  float stretch = 0;
  Rgba color = {};
  holm::List<Rgba> colors = {};
  float brightness = 0;
  bool additive = false;
  holm::String image = {};
  std::array<std::uint16_t, 2> frames = {};
  std::int32_t layer = 0;
};
HOLM_STRUCT(ParticleStyle, life, life_variation, shape, extent, flat, direction, spread, speed,
            speed_variation, radial_speed, inherit_velocity, gravity, drag, spin, size,
            size_variation, sizes, stretch, color, colors, brightness, additive, image, frames,
            layer);

/// Particles that are born at even intervals, from an emitter that moves at an even speed.
struct Emission {
  double time = 0;         ///< Of the first one's birth, on its group's clock.
  double interval = 0;     ///< 0 for a burst.
  std::uint32_t seed = 0;  ///< The first one's. Each next one has the next number.
  std::uint32_t count = 0;
  std::array<float, 3> position = {};  ///< Of the emitter, at `time`.
  std::array<float, 3> velocity = {};
  std::array<float, 3> scale = {};
  /// The emitter's at the first birth and at the last, as quaternions with W last.
  std::array<float, 4> first_rotation = {};
  std::array<float, 4> last_rotation = {};
};
HOLM_STRUCT(Emission, time, interval, seed, count, position, velocity, scale, first_rotation,
            last_rotation);

/// A position, and a rotation as in a Transform.
struct ParticleOrigin {
  std::array<float, 3> position = {};
  std::array<float, 3> rotation = {};
};
HOLM_STRUCT(ParticleOrigin, position, rotation);

/// Particles of one style. They are drawn together, in the order of their births.
struct ParticleGroup {
  ParticleStyle style = {};
  holm::List<Emission> emissions = {};
  double time = 0;  ///< In seconds, at the end of the last tick.
  float step = 0;   ///< How much that tick added.
  /// What the emissions are relative to, at the start of that tick and at its end.
  ParticleOrigin earlier_origin = {};
  ParticleOrigin origin = {};
};
HOLM_COMPONENT(ParticleGroup, style, emissions, time, step, earlier_origin, origin);
