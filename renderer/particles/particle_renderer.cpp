#include "particles/particle_renderer.hpp"

#include <algorithm>
#include <cstdio>

namespace {

#include "shaders/particle.frag.h"
#include "shaders/particle.vert.h"

constexpr std::uint32_t kMaxParticles = 1 << 20;
/// As many as 16-bit indices reach.
constexpr std::uint32_t kParticlesPerCall = 1 << 14;

gpu::CommandContext::Slice stage_square_indices(gpu::CommandContext& context, std::uint32_t count) {
  const gpu::CommandContext::Slice slice = context.scratch(sizeof(std::uint16_t) * 6 * count);
  auto* index = static_cast<std::uint16_t*>(slice.data);
  for (std::uint32_t square = 0; square < count; ++square) {
    for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3}) *index++ = 4 * square + corner;
  }
  return slice;
}

}  // namespace

void ParticleRenderer::collect(Frame& frame, const View& view, std::vector<BlendedItem>& items) {
  visible_.clear();
  std::uint32_t room = kMaxParticles;
  for (const ParticleBatch& batch : frame.scene.particles) {
    if (!view.is_in_frustum(batch.sphere, batch.sphere.w)) continue;
    if (batch.count > room && !std::exchange(has_reported_limit_, true)) {
      std::printf("more than %u particles are in sight, and the rest are not drawn\n",
                  kMaxParticles);
    }
    const std::uint32_t count = std::min(batch.count, room);
    if (count == 0) break;
    room -= count;
    items.push_back({.source = this,
                     .index = static_cast<std::uint32_t>(visible_.size()),
                     .layer = batch.layer,
                     .depth = view.depth_of(batch.sphere),
                     .sphere = batch.sphere,
                     .needs_light = batch.is_bright});
    visible_.push_back({&batch, frame.textures.find(batch.image).image, count});
  }
  if (visible_.empty()) return;
  const std::uint32_t most = std::ranges::max(visible_, {}, &Visible::count).count;
  indices_ = stage_square_indices(frame.context, std::min(most, kParticlesPerCall));
}

void ParticleRenderer::draw(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
                            bool /*samples_depth*/) {
  constexpr VkSamplerAddressMode kClamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  static const gpu::Program program{particle_vert, particle_frag};
  vkCmdBindIndexBuffer(frame.context, indices_.buffer, indices_.offset, VK_INDEX_TYPE_UINT16);
  for (const BlendedItem& item : items) {
    const auto& [batch, image, count] = visible_[item.index];
    const bool has_image = !batch->image.empty();
    pass.use(program, {.constants = {has_image ? 1U : 0U, pass.is_encoded() ? 1U : 0U},
                       .blend = batch->is_bright ? gpu::Blend::kOverLit : gpu::Blend::kOver});
    if (has_image) pass.bind(gpu::kFirstMap, *image, {VK_FILTER_LINEAR, kClamp, kClamp});
    pass.bind(std::array{
        gpu::Descriptor::of(gpu::kPart, frame.context.stage_one(batch->uniforms)),
        gpu::Descriptor::of(gpu::kInstanceData,
                            frame.context.stage(std::as_bytes(std::span(batch->emissions))))});
    for (std::uint32_t first = 0; first < count; first += kParticlesPerCall) {
      vkCmdDrawIndexed(frame.context, 6 * std::min(count - first, kParticlesPerCall), 1, 0,
                       static_cast<std::int32_t>(4 * first), 0);
      ++frame.draw_calls;
    }
  }
}
