#include "passes/sun_shadows.hpp"

#include <algorithm>

// A cascade covers a sphere around the near part of the view, and moves by whole texels. So the
// edges of shadows keep still as the camera turns and moves.
void SunShadowPass::draw(Frame& frame, const View& view, MeshRenderer& meshes, Lighting& lighting) {
  if (!frame.scene.sun || !(frame.scene.sun->component.shadow_distance > 0)) return;
  const auto& [from, to, sun, string, entity] = *frame.scene.sun;
  const glm::quat rotation = interpolate_pose(from, to, frame.scene).rotation;
  // An orthographic camera sees as much near as far.
  const std::uint32_t count = view.is_perspective() ? frame.quality.cascades : 1;
  const std::uint32_t side = frame.quality.shadow_size;
  const float ratio = std::clamp(std::pow(sun.shadow_distance / 5, 1.0F / count), 2.0F, 5.0F);
  const VkExtent2D size{side * std::min(count, 2U), side * ((count + 1) / 2)};
  gpu::Image& map =
      gpu::reuse_target(maps_[count > 1 ? 1 : 0], frame.context.device, size, gpu::kDepthFormat);

  gpu::RenderPass pass = frame.begin_pass({.depth = &map});
  LightingUniforms& uniforms = lighting.uniforms;
  float half_distance = sun.shadow_distance / 2;
  float widest_radius = 0;
  glm::vec3 widest_centre{0};
  for (std::uint32_t i = 0; i < count; ++i, half_distance /= ratio) {
    const float radius =
        std::hypot(half_distance, glm::length(view.half_size_at(half_distance))) * 1.1F;
    const float texel = 2 * radius / side;
    glm::vec3 centre =
        glm::conjugate(rotation) * glm::vec3(view.eye + view.forward * half_distance);
    centre = glm::round(centre / texel) * texel;
    if (i == 0) std::tie(widest_radius, widest_centre) = std::pair(radius, centre);
    centre.z = widest_centre.z;
    // Casters between the sun and the sphere count too.
    const float behind = 3 * widest_radius;
    View cascade = view.with_size({side, side});
    cascade.place(rotation * centre, rotation,
                  glm::orthoRH_ZO(-radius, radius, -radius, radius, widest_radius, -behind));
    if (i == 0) {
      uniforms.to_sun_space = cascade.view_projection;
      uniforms.to_sun.w = 1 / (widest_radius + behind);
    }
    uniforms.cascades[i] = {glm::vec2(widest_centre - centre) * glm::vec2(1, -1) / radius,
                            widest_radius / radius, texel};
    pass.set_viewport(
        {{static_cast<int>(i % 2 * side), static_cast<int>(i / 2 * side)}, {side, side}});
    meshes.draw_shadows(frame, pass, cascade,
                        Frustum::of(cascade).casting_into(view, -cascade.forward));
  }
  uniforms.shadow_texels.x = 1.0F / size.width;
  uniforms.shadow_texels.y = 1.0F / size.height;
  lighting.features.cascades = count;
  lighting.maps.push_back(
      frame.sampled(gpu::kSunShadowMap, map, gpu::Sampling::plain(VK_FILTER_LINEAR, true)));
}
