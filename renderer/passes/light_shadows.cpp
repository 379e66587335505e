#include "passes/light_shadows.hpp"

#include <bit>

namespace {

/// The faces go +X, -X, +Y, -Y, +Z, -Z, and each has the axis before its own pointing down.
View face_of(const LocalLight& light, int face, View view) {
  // Both are as in shaders/shadows.glsl. A face sees a little past its edges, for the filter.
  constexpr float kNear = 0.05F;
  constexpr float kZoom = 0.98F;
  glm::vec3 back(0);
  glm::vec3 up(0);
  back[face / 2] = face % 2 == 0 ? -1 : 1;
  up[(face / 2 + 2) % 3] = -1;
  glm::mat4 projection(0);
  projection[0][0] = projection[1][1] = kZoom;
  projection[2][3] = -1;
  projection[3][2] = kNear;
  view.place(light.position, glm::quat_cast(glm::mat3(glm::cross(up, back), up, back)), projection);
  view.planes[4] = {back, light.range - glm::dot(back, light.position)};
  return view;
}

}  // namespace

void LightShadowPass::draw(Frame& frame, const View& view, MeshRenderer& meshes,
                           Lighting& lighting) {
  std::vector<const LocalLight*> casting;
  for (LocalLight& light : lighting.lights) {
    if (!light.casts_shadow || casting.size() == frame.quality.light_shadows) continue;
    light.shadow_row = static_cast<int>(casting.size());
    casting.push_back(&light);
  }
  if (casting.empty()) return;
  const std::uint32_t side = frame.quality.light_shadow_size;
  const std::uint32_t rows = std::bit_ceil(casting.size());
  gpu::Image& map = gpu::reuse_target(maps_[rows], frame.context.device, {6 * side, rows * side},
                                      gpu::kDepthFormat);

  gpu::RenderPass pass = frame.begin_pass({.depth = &map});
  const float to_corner = glm::radians(56.0F);
  for (const LocalLight* light : casting) {
    for (int face = 0; face < 6; ++face) {
      const View seen = face_of(*light, face, view.with_size({side, side}));
      const float off_axis =
          std::acos(std::clamp(glm::dot(glm::vec3(seen.forward), light->axis), -1.0F, 1.0F));
      if (off_axis > light->angle + to_corner) continue;
      const auto step = static_cast<int>(side);
      pass.set_viewport({{face * step, light->shadow_row * step}, {side, side}});
      meshes.draw_shadows(frame, pass, seen, Frustum::of(seen).casting_into(view, seen.eye));
    }
  }
  lighting.uniforms.shadow_texels.z = 1.0F / map.size().width;
  lighting.uniforms.shadow_texels.w = 1.0F / map.size().height;
  lighting.uniforms.light_shadow_rows = rows;
  lighting.features.has_light_shadows = true;
  lighting.maps.push_back(
      frame.sampled(gpu::kLightShadowMap, map, gpu::Sampling::plain(VK_FILTER_LINEAR, true)));
}
