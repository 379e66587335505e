// The camera and the lights of a scene, as the shaders need them.
#pragma once

#include <array>
#include <span>
#include <transform/pose.hpp>

#include "scene.hpp"

using Planes = std::array<glm::vec4, 6>;

/// As shaders/frame.glsl describes it.
struct FrameUniforms {
  struct Light {
    glm::vec4 position;
    glm::vec4 color;
  };

  glm::mat4 view_projection, shadow_view_projection;
  Planes planes, shadow_planes;
  glm::vec4 eye, forward, right, up;
  glm::vec4 to_sun, sun_color, sky, horizon, ambient;
  glm::vec2 pixels;
  float blend, teleport_distance;
  std::uint32_t instances, earlier_instances, light_count;
  float shadow_depth;
  std::array<Light, 32> lights;

  [[nodiscard]] bool has_shadows() const { return to_sun.w > 0; }
  [[nodiscard]] bool is_in_frustum(glm::vec3 centre, float radius) const;
};

FrameUniforms uniforms_of(const Scene& scene, int shadow_size);

transform::Pose interpolate_pose(const Transform& from, const Transform& to, const Scene& scene);
glm::vec3 linear_color(std::span<const float> srgb);
