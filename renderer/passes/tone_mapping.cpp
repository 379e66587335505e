#include "passes/tone_mapping.hpp"

#include <algorithm>

#include "gpu/fill_program.hpp"

namespace {

#include "shaders/tone_mapping.frag.h"

struct ToneSettings {
  glm::vec4 vignette;
  float bloom;
};

void map_tones(Frame& frame, const gpu::Image& light, const gpu::Image* bloom,
               const gpu::Attachments& target) {
  static const gpu::Program program = gpu::fill_program(tone_mapping_frag);
  const Environment& environment = frame.scene.environment;
  gpu::RenderPass pass = frame.begin_pass(target);
  pass.use(program, {.constants = {static_cast<std::uint32_t>(environment.tone_mapping),
                                   bloom != nullptr ? 1U : 0U}});
  pass.bind(gpu::kFirstMap, light, gpu::Sampling::plain(VK_FILTER_NEAREST));
  pass.bind(gpu::kFirstMap + 1, bloom != nullptr ? *bloom : light,
            gpu::Sampling::plain(VK_FILTER_LINEAR));
  const float vignette = environment.vignette > 0 ? std::min(environment.vignette, 1.0F) : 0;
  pass.push(ToneSettings{{linear_color(environment.vignette_color), vignette}, environment.bloom});
  pass.fill();
}

}  // namespace

// Tones are mapped at the smaller size, so that each pixel of the full one costs only a copy.
void ToneMappingPass::draw(Frame& frame, const gpu::Image& light, const gpu::Image* bloom,
                           const Destination& destination) {
  const VkExtent2D size = light.size();
  if (size.width == destination.area.extent.width &&
      size.height == destination.area.extent.height) {
    return map_tones(frame, light, bloom, destination.attachments(false));
  }
  gpu::Image& small = gpu::reuse_target(small_, frame.context.device, size, gpu::kPictureFormat);
  map_tones(frame, light, bloom, {.color = &small});
  gpu::RenderPass pass = frame.begin_pass(destination.attachments(true));
  pass.use(gpu::copy_program());
  gpu::Descriptor source =
      frame.sampled(gpu::kFirstMap, small, gpu::Sampling::plain(VK_FILTER_LINEAR));
  source.image.imageView = small.encoded_view();
  pass.bind(source);
  pass.fill();
}
