#include "frame/default_bindings.hpp"

void DefaultBindings::bind(Frame& frame) {
  gpu::CommandContext& context = frame.context;
  gpu::reuse_target(depth_, context.device, {1, 1}, gpu::kDepthFormat).make_readable(context);
  if (!cube_) {
    cube_.emplace(
        context.device,
        gpu::Image::Description{
            {1, 1}, gpu::kLightFormat, VK_IMAGE_USAGE_SAMPLED_BIT, 1, VK_SAMPLE_COUNT_1_BIT, true});
  }
  cube_->make_readable(context);
  const gpu::Image& white = *frame.textures.find("").image;
  constexpr std::size_t kLargestUniforms = std::size_t{1} << 16U;
  const gpu::CommandContext::Slice buffer = context.scratch(kLargestUniforms);
  std::vector<gpu::Descriptor> all;
  for (std::uint32_t binding = 0; binding < gpu::kBindings; ++binding) {
    const bool is_shadow = binding == gpu::kSunShadowMap || binding == gpu::kLightShadowMap;
    const gpu::Image& image = is_shadow ? *depth_ : binding == gpu::kReflectionMap ? *cube_ : white;
    all.push_back(
        binding < gpu::kSunShadowMap
            ? gpu::Descriptor::of(static_cast<gpu::Binding>(binding), buffer)
            : frame.sampled(binding, image, gpu::Sampling::plain(VK_FILTER_NEAREST, is_shadow)));
  }
  frame.pipelines.bind(context, all);
  frame.pipelines.push(context, std::array<std::byte, gpu::kPushBytes>{});
}
