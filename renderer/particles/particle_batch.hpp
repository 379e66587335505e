// The particles of one ParticleGroup that are alive in a picture, as shaders/particle.vert reads
// them.
#pragma once

#include <glm/glm.hpp>
#include <string>
#include <vector>

#include "types/particles.hpp"
#include "types/visibility.hpp"

using DrawnParticles = holm::Query<const ParticleGroup, holm::Without<Hidden>>;

struct ParticleBatch {
  static constexpr std::size_t kMaxKeys = 16;

  struct Uniforms {
    glm::vec4 origin_rotation;
    glm::vec3 origin;
    float life;
    glm::vec3 extent;
    float life_variation;
    glm::vec3 direction;
    float spread;  ///< In radians, as the spin is.
    glm::vec3 gravity;
    float drag;
    float speed, speed_variation, radial_speed, inherit_velocity;
    float size_variation, spin, stretch;
    std::uint32_t shape;
    glm::vec2 frames;
    std::uint32_t is_flat, is_additive;
    std::uint32_t color_count, size_count, emission_count, padding;
    std::array<glm::vec4, kMaxKeys> colors;  ///< Linear and premultiplied.
    std::array<float, kMaxKeys> sizes;
  };

  /// What is alive of an Emission.
  struct Births {
    glm::vec3 position;
    float age;  ///< Of the first.
    glm::vec3 velocity;
    float interval;
    glm::vec3 scale;
    std::uint32_t seed;
    glm::vec4 rotation;       ///< At the first birth.
    glm::vec4 rotation_step;  ///< To each next one.
    std::uint32_t first;      ///< The first one's number in the batch.
    std::array<std::uint32_t, 3> padding;
  };

  Uniforms uniforms;
  std::vector<Births> emissions;
  std::uint32_t count = 0;
  std::string image;
  std::int32_t layer = 0;
  bool is_bright = false;  ///< Above white.
  /// Around where they were born, and holding all of them.
  glm::vec4 sphere{0};
};

/// `fraction` says how far the picture is through the last tick.
std::vector<ParticleBatch> extract_particles(DrawnParticles groups, float fraction);
