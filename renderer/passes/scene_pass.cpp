#include "passes/scene_pass.hpp"

#include <algorithm>

#include "passes/sky.hpp"

gpu::Image& ScenePass::draw(Frame& frame, const View& view, MeshRenderer& meshes,
                            const Lighting& lighting, std::span<const BlendedItem> blended) {
  const gpu::Device& device = frame.context.device;
  const VkSampleCountFlagBits count = frame.quality.samples;
  gpu::Image& light = gpu::reuse_target(light_, device, view.size(), gpu::kLightFormat);
  gpu::Attachments attachments{
      .color = &light,
      .depth = &gpu::reuse_target(depth_, device, view.size(), gpu::kDepthFormat, count),
      .clear = plain_sky(frame, lighting, false)};
  if (count > 1) {
    attachments.color = &gpu::reuse_target(samples_, device, view.size(), gpu::kLightFormat, count);
    attachments.resolve = &light;
  }
  gpu::RenderPass pass = frame.begin_pass(attachments);
  pass.bind(view.descriptor(frame.context));
  pass.bind(lighting.descriptors(frame));
  meshes.features = lighting.features;
  meshes.draw_opaque(frame, pass);
  draw_sky(frame, pass, lighting);
  draw_blended(frame, pass, blended);
  return light;
}

void draw_flat_scene(Frame& frame, const View& view, const Lighting& lighting,
                     std::span<const BlendedItem> blended, const Destination& destination) {
  gpu::Attachments attachments =
      destination.attachments(std::ranges::any_of(blended, &BlendedItem::prefers_encoded));
  const auto cover =
      std::find_if(blended.rbegin(), blended.rend(), std::mem_fn(&BlendedItem::covers_view));
  const bool shows_sky = cover == blended.rend();
  attachments.clear = shows_sky ? plain_sky(frame, lighting, attachments.is_encoded)
                                : VkClearColorValue{{0, 0, 0, 1}};
  gpu::RenderPass pass = frame.begin_pass(attachments);
  pass.bind(view.descriptor(frame.context));
  pass.bind(lighting.descriptors(frame));
  if (shows_sky) draw_sky(frame, pass, lighting);
  draw_blended(frame, pass, shows_sky ? blended : blended.subspan(blended.rend() - cover - 1));
}

void draw_sharp_texts(Frame& frame, const View& view, std::span<const BlendedItem> texts,
                      const gpu::Image& depth, const Destination& destination) {
  if (texts.empty()) return;
  gpu::RenderPass pass = frame.begin_pass(
      {.color = &destination.image, .area = destination.area, .keeps_color = true});
  pass.bind(view.descriptor(frame.context));
  pass.bind(gpu::kSceneDepth, depth, gpu::Sampling::plain(VK_FILTER_NEAREST));
  pass.push(glm::vec2(destination.area.offset.x, destination.area.offset.y));
  draw_blended(frame, pass, texts, true);
}
