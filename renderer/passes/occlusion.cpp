#include "passes/occlusion.hpp"

#include "gpu/fill_program.hpp"

namespace {

#include "shaders/occlusion.frag.h"

struct OcclusionSettings {
  glm::mat4 inverse_projection;
  float radius;
  float strength;
};

}  // namespace

void OcclusionPass::draw(Frame& frame, const View& view, MeshRenderer& meshes, Lighting& lighting) {
  static const gpu::Program program = gpu::fill_program(occlusion_frag);
  const Environment& environment = frame.scene.environment;
  const bool is_wanted = environment.occlusion > 0 && environment.occlusion_radius > 0;
  if (!is_wanted || !frame.quality.has_occlusion) return;
  const gpu::Device& device = frame.context.device;
  const VkExtent2D size{(view.size().width + 1) / 2, (view.size().height + 1) / 2};
  gpu::Image& depth = gpu::reuse_target(depth_, device, size, gpu::kDepthFormat);
  {
    gpu::RenderPass pass = frame.begin_pass({.depth = &depth});
    pass.bind(view.descriptor(frame.context));
    meshes.draw_depth(frame, pass);
  }

  const auto fill = [&](std::optional<gpu::Image>& target, const gpu::Image& source, bool blurs) {
    gpu::RenderPass pass =
        frame.begin_pass({.color = &gpu::reuse_target(target, device, size, VK_FORMAT_R8_UNORM)});
    pass.use(program, {.constants = {blurs ? 1U : 0U}});
    pass.bind(gpu::kSceneDepth, depth, gpu::Sampling::plain(VK_FILTER_NEAREST));
    pass.bind(gpu::kFirstMap, source, gpu::Sampling::plain(VK_FILTER_NEAREST));
    pass.push(OcclusionSettings{glm::inverse(view.projection), environment.occlusion_radius,
                                environment.occlusion});
    pass.fill();
  };
  fill(noisy_, depth, false);
  fill(blurred_, *noisy_, true);
  lighting.features.has_occlusion = true;
  lighting.maps.push_back(
      frame.sampled(gpu::kOcclusionMap, *blurred_, gpu::Sampling::plain(VK_FILTER_LINEAR)));
}
