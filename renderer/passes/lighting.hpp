// What shines on one view. The passes before the scene's add to it.
#pragma once

#include "frame/frame.hpp"
#include "frame/view.hpp"
#include "loading/panorama.hpp"
#include "meshes/mesh_renderer.hpp"

/// As shaders/lighting.glsl describes it, without the lights.
struct LightingUniforms {
  glm::mat4 to_sun_space;
  std::array<glm::vec4, 4> cascades;
  glm::vec4 to_sun, sun_color, sky, horizon, ambient, panorama;
  std::array<glm::vec4, 9> irradiance;
  glm::vec4 shadow_texels, cluster_slices;
  float light_shadow_rows;
  glm::vec3 padding;
};

/// A point light or a spot light.
struct LocalLight {
  glm::vec3 position;
  float range;
  glm::vec3 color;
  bool casts_shadow;
  glm::vec4 cone{0, 0, 0, 1};
  glm::vec3 axis{0, 0, -1};
  float angle = glm::pi<float>();
  int shadow_row = -1;

  /// Around all that it lights.
  [[nodiscard]] glm::vec4 sphere() const;
};

struct Lighting {
  static constexpr std::size_t kMaxLights = 1024;

  /// The panorama may be null.
  Lighting(const Scene& scene, const View& view, const Panorama* its_panorama);

  /// Its uniforms, and then `maps`.
  [[nodiscard]] std::vector<gpu::Descriptor> descriptors(Frame& frame) const;

  LightingUniforms uniforms;
  LightingFeatures features;
  const Panorama* panorama;
  std::vector<LocalLight> lights;     ///< Those in sight, from the nearest.
  std::vector<gpu::Descriptor> maps;  ///< What the passes have made.
};
