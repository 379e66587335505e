// What an emitter adds in one tick.
#pragma once

#include <transform/pose.hpp>
#include <vector>

#include "types.hpp"

using deps::renderer::Emission;
using deps::renderer::ParticleStyle;

/// Of one emitter or burst, alive at a time.
constexpr std::uint32_t kMaxParticles = 1 << 20;
constexpr float kMaxLife = 3600;

template <class Source>
ParticleStyle style_of(const Source& source) {
  return {.life = source.life > 0 ? std::min(source.life, kMaxLife) : 0,
          .life_variation = source.life_variation,
          .shape = source.shape,
          .extent = source.extent,
          .flat = source.flat,
          .direction = source.direction,
          .spread = source.spread,
          .speed = source.speed,
          .speed_variation = source.speed_variation,
          .radial_speed = source.radial_speed,
          .inherit_velocity = source.inherit_velocity,
          .gravity = source.gravity,
          .drag = source.drag,
          .spin = source.spin,
          .size = source.size,
          .size_variation = source.size_variation,
          .sizes = source.sizes,
          .stretch = source.stretch,
          .color = source.color,
          .colors = source.colors,
          .brightness = source.brightness,
          .additive = source.additive,
          .image = source.image,
          .frames = source.frames,
          .layer = source.layer};
}

bool is_same(const ParticleStyle& left, const ParticleStyle& right);

/// Where an emitter goes in a tick of `seconds`.
struct EmitterPath {
  transform::Pose from;
  transform::Pose to;
  double seconds = 0;

  /// `time` counts from the start of the tick. Before that, the emitter stood at `from`.
  [[nodiscard]] Emission emission(double time, double interval, std::uint32_t count,
                                  std::uint32_t seed) const;
};

/// Advances `state` by the tick. The times count from its start.
std::vector<Emission> emit(const Emitter& emitter, float life, const EmitterPath& path,
                           EmitterState& state);

double last_birth(const Emission& emission);
/// Adds `next` to `last` if that goes on to the same births at the same places.
bool extend(Emission& last, const Emission& next);
