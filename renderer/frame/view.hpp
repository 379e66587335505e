// What a camera, or a light that casts shadows, sees.
#pragma once

#include <array>
#include <transform/pose.hpp>

#include "gpu/pipelines.hpp"
#include "scene/scene.hpp"

/// As shaders/view.glsl describes it.
struct ViewUniforms {
  glm::mat4 view_projection;
  glm::vec4 eye, forward, right, up;
  glm::vec2 pixels;
  float time;
  float padding = 0;
};

/// In its clip space, Y goes down, and Z is 1 at the near plane and 0 at the far one.
struct View : ViewUniforms {
  glm::mat4 projection;
  std::array<glm::vec4, 6> planes;
  float near = 0;
  float far = 0;

  static View of_camera(const Scene& scene, const Interpolated<Camera>& camera, VkExtent2D size);
  /// `upright` is a projection whose Y goes up.
  void place(glm::vec3 position, glm::quat rotation, const glm::mat4& upright);
  [[nodiscard]] View with_size(VkExtent2D size) const;

  [[nodiscard]] VkExtent2D size() const {
    return {static_cast<std::uint32_t>(pixels.x), static_cast<std::uint32_t>(pixels.y)};
  }
  [[nodiscard]] bool is_perspective() const { return eye.w == 1; }
  /// How far ahead a point is.
  [[nodiscard]] float depth_of(glm::vec3 point) const {
    return glm::dot(point - glm::vec3(eye), glm::vec3(forward));
  }
  /// Half the width and the height of what it sees at a depth.
  [[nodiscard]] glm::vec2 half_size_at(float depth) const {
    return (is_perspective() ? depth : 1) / glm::vec2(projection[0][0], -projection[1][1]);
  }
  /// False also for what is not a number.
  [[nodiscard]] bool is_in_frustum(glm::vec3 centre, float radius) const {
    bool is_inside = true;
    for (const glm::vec4& plane : planes) {
      is_inside &= glm::dot(glm::vec3(plane), centre) + plane.w >= -radius;
    }
    return is_inside;
  }
  /// The left, top, right and bottom of a box on the screen that holds a sphere, from 0 to 1.
  [[nodiscard]] glm::vec4 screen_bounds(glm::vec4 sphere) const;

  [[nodiscard]] gpu::Descriptor descriptor(gpu::CommandContext& context) const {
    return gpu::Descriptor::of(gpu::kView, context.stage_one<ViewUniforms>(*this));
  }
};
