#include "passes/screen_shaders.hpp"

gpu::Image& ScreenShaderPass::draw(Frame& frame, const View& view, gpu::Image& picture) {
  gpu::Image* from = &picture;
  for (const ShaderValues& values : frame.scene.screen_shaders) {
    const GameShader* shader = frame.shaders.find(*values.type);
    if (shader == nullptr) continue;
    std::vector<gpu::Descriptor> descriptors = frame.game_maps(values.images);
    descriptors.push_back(view.descriptor(frame.context));
    if (!values.slots.empty()) {
      descriptors.push_back(gpu::Descriptor::of(
          gpu::kInstanceData, frame.context.stage(std::as_bytes(std::span(values.slots)))));
    }
    gpu::Image& other =
        gpu::reuse_target(other_, frame.context.device, picture.size(), gpu::kPictureFormat);
    gpu::Image* to = from == &picture ? &other : &picture;
    gpu::RenderPass pass = frame.begin_pass({.color = to});
    pass.use(shader->programs[0][0]);
    pass.bind(descriptors);
    pass.bind(gpu::kFirstMap, *from, gpu::Sampling::plain(VK_FILTER_LINEAR));
    pass.fill();
    from = to;
  }
  return *from;
}
