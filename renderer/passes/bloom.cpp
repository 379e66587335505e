#include "passes/bloom.hpp"

#include "gpu/fill_program.hpp"

namespace {

#include "shaders/bloom.frag.h"

struct BloomStep {
  glm::vec2 reach;
  float threshold;
  float share;
};

glm::vec2 texel_of(const gpu::Image& image) {
  return 1.0F / glm::vec2(image.size().width, image.size().height);
}

}  // namespace

const gpu::Image* BloomPass::draw(Frame& frame, const gpu::Image& light) {
  static const gpu::Program program = gpu::fill_program(bloom_frag);
  // The last level is about so high at any resolution, so a glow is as wide at each.
  constexpr std::uint32_t kSmallest = 16;
  // Of a level, this much is from those below it.
  constexpr float kSpread = 0.6F;
  const Environment& environment = frame.scene.environment;
  if (!(environment.bloom > 0)) return nullptr;
  const auto step = [&](const gpu::Image& from, gpu::Image& to, bool is_upward) {
    gpu::RenderPass pass = frame.begin_pass({.color = &to, .keeps_color = is_upward});
    pass.use(program, {.constants = {&from == &light ? 1U : 0U},
                       .blend = is_upward ? gpu::Blend::kOver : gpu::Blend::kNone});
    pass.bind(gpu::kFirstMap, from, gpu::Sampling::plain(VK_FILTER_LINEAR));
    pass.push(BloomStep{texel_of(from) * (is_upward ? 0.7F : 1), environment.bloom_threshold,
                        is_upward ? kSpread : 1});
    pass.fill();
  };

  const gpu::Image* from = &light;
  std::size_t count = 0;
  do {
    const std::uint32_t divisor = count == 0 && !frame.quality.has_fine_filters ? 4 : 2;
    const VkExtent2D size{std::max(from->size().width / divisor, 1U),
                          std::max(from->size().height / divisor, 1U)};
    gpu::Image& level =
        gpu::reuse_target(levels_[count++], frame.context.device, size, gpu::kLightFormat);
    step(*from, level, false);
    from = &level;
  } while (count < levels_.size() && from->size().height > kSmallest);
  while (--count > 0) step(*levels_[count], *levels_[count - 1], true);
  return &*levels_[0];
}
