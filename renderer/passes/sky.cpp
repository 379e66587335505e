#include "passes/sky.hpp"

namespace {

#include "shaders/sky.frag.h"
#include "shaders/sky.vert.h"

}  // namespace

std::optional<VkClearColorValue> plain_sky(const Frame& frame, const Lighting& lighting,
                                           bool is_encoded) {
  const Environment& environment = frame.scene.environment;
  if (lighting.panorama != nullptr || environment.sky != environment.horizon) return std::nullopt;
  const glm::vec3 color =
      is_encoded ? transform::vec(environment.sky) : linear_color(environment.sky);
  return VkClearColorValue{{color.r, color.g, color.b, 1}};
}

void draw_sky(Frame& frame, gpu::RenderPass& pass, const Lighting& lighting) {
  static const gpu::Program program{sky_vert, sky_frag};
  if (plain_sky(frame, lighting, false)) return;
  const Panorama* panorama = lighting.panorama;
  pass.use(program, {.constants = {panorama != nullptr ? 1U : 0U, pass.is_encoded() ? 1U : 0U}});
  if (panorama != nullptr) {
    pass.bind(gpu::kFirstMap, *panorama->sky,
              {.wrap_v = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, .mipmaps = false});
  }
  pass.fill();
  ++frame.draw_calls;
}
