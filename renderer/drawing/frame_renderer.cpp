#include "drawing/frame_renderer.hpp"

namespace {

constexpr VkSamplerAddressMode kClamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;

}  // namespace

FrameRenderer::FrameRenderer(const gpu::Device& device, const Options& options)
    : device_(device),
      context_(device),
      pipelines_(device, options.samples),
      meshes_(context_, pipelines_),
      fonts_(options.font.str(), Fonts::Errors::kReported),
      atlas_(device),
      shadow_map_(device,
                  {{options.shadow_size, options.shadow_size},
                   gpu::kShadowFormat,
                   VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}),
      swapchain_(device, options.vsync) {}

void FrameRenderer::show(const Scene& scene) {
  record(scene);
  swapchain_.present(context_, *picture_);
}

Picture FrameRenderer::screenshot(const Scene& scene) {
  constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  record(scene);
  Picture picture{static_cast<int>(scene.size.width), static_cast<int>(scene.size.height)};
  picture.pixels.resize(picture.width * picture.height);
  const gpu::CommandContext::Slice slice = context_.scratch(std::span(picture.pixels).size_bytes());
  const VkBufferImageCopy copy{.bufferOffset = slice.offset,
                               .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {scene.size.width, scene.size.height, 1}};
  picture_->transition(context_, kLayout);
  vkCmdCopyImageToBuffer(context_, picture_->handle(), kLayout, slice.buffer, 1, &copy);
  context_.finish();
  const auto* bgra = static_cast<const glm::u8vec4*>(slice.data);
  for (glm::u8vec4& pixel : picture.pixels) {
    pixel = {bgra->z, bgra->y, bgra->x, 255};
    ++bgra;
  }
  return picture;
}

void FrameRenderer::refresh_assets() {
  cache_.refresh();
  atlas_.refresh();
  if (fonts_.refresh()) atlas_.clear();
}

void FrameRenderer::report(Statistics& statistics) const {
  statistics.draw_calls = draw_calls_;
  statistics.visible_meshes = meshes_.visible();
}

void FrameRenderer::resize_targets(VkExtent2D size) {
  if (depth_ && depth_->size().width == size.width && depth_->size().height == size.height) return;
  using Description = gpu::Image::Description;
  constexpr VkImageUsageFlags kTarget = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  const VkSampleCountFlagBits count = pipelines_.samples();
  picture_.emplace(device_,
                   Description{size, gpu::kColorFormat, kTarget | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
  if (count > 1) samples_.emplace(device_, Description{size, gpu::kColorFormat, kTarget, 1, count});
  depth_.emplace(device_, Description{size, gpu::kDepthFormat,
                                      VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, 1, count});
}

// A full atlas starts afresh with what this picture needs.
Quads FrameRenderer::build_quads(const Scene& scene, const FrameUniforms& uniforms) {
  Quads quads = make_quads(context_, scene, uniforms, atlas_, fonts_);
  if (!atlas_.has_overflowed()) return quads;
  atlas_.clear();
  quads = make_quads(context_, scene, uniforms, atlas_, fonts_);
  if (atlas_.has_overflowed() && !std::exchange(has_reported_atlas_, true)) {
    std::puts(
        "one picture's sprites and glyphs take more than 4096 by 4096 pixels; make some smaller");
  }
  return quads;
}

void FrameRenderer::begin_pass(gpu::Image& depth, bool has_color) {
  constexpr VkImageLayout kColorLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  constexpr VkImageLayout kDepthLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
  // The sky covers every pixel.
  VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                  .imageView = picture_->view(),
                                  .imageLayout = kColorLayout,
                                  .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
  if (has_color) picture_->transition(context_, kColorLayout);
  if (has_color && samples_) {
    samples_->transition(context_, kColorLayout);
    color.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
    color.resolveImageView = std::exchange(color.imageView, samples_->view());
    color.resolveImageLayout = kColorLayout;
  }
  depth.transition(context_, kDepthLayout);
  const VkRenderingAttachmentInfo depth_attachment{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView = depth.view(),
      .imageLayout = kDepthLayout,
      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = {{}, depth.size()},
                             .layerCount = 1,
                             .colorAttachmentCount = has_color ? 1U : 0U,
                             .pColorAttachments = &color,
                             .pDepthAttachment = &depth_attachment};
  vkCmdBeginRendering(context_, &info);
  const VkViewport viewport{
      0, 0, static_cast<float>(depth.size().width), static_cast<float>(depth.size().height), 0, 1};
  vkCmdSetViewport(context_, 0, 1, &viewport);
  vkCmdSetScissor(context_, 0, 1, &info.renderArea);
  vkCmdSetDepthTestEnable(context_, VK_TRUE);
  vkCmdSetFrontFace(context_, VK_FRONT_FACE_COUNTER_CLOCKWISE);
}

void FrameRenderer::draw_quads(const std::vector<Quad>& quads, const gpu::Descriptor& frame,
                               bool tests_depth) {
  if (quads.empty()) return;
  pipelines_.use(context_, {.program = gpu::Variant::Program::kQuad, .is_blended = true});
  VkSampler sampler = pipelines_.sampler({VK_FILTER_LINEAR, kClamp, kClamp});
  pipelines_.bind(context_, VK_PIPELINE_BIND_POINT_GRAPHICS,
                  std::array{frame, gpu::Descriptor::sampled(gpu::kAtlas, atlas_.image, sampler)});
  const gpu::CommandContext::Slice slice = context_.stage(std::as_bytes(std::span(quads)));
  vkCmdBindVertexBuffers(context_, 0, 1, &slice.buffer, &slice.offset);
  vkCmdSetCullMode(context_, VK_CULL_MODE_NONE);
  vkCmdSetDepthTestEnable(context_, tests_depth ? VK_TRUE : VK_FALSE);
  vkCmdDraw(context_, 4, quads.size(), 0, 0);
  ++draw_calls_;
}

void FrameRenderer::record(const Scene& scene) {
  constexpr VkImageLayout kReadable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  resize_targets(scene.size);
  context_.begin();
  const FrameUniforms uniforms = uniforms_of(scene, shadow_map_.size().width);
  const gpu::CommandContext::Slice staged = context_.stage(std::as_bytes(std::span(&uniforms, 1)));
  const gpu::Descriptor frame{gpu::kFrame, {staged.buffer, staged.offset, staged.size}};
  const Quads quads = build_quads(scene, uniforms);
  atlas_.image.transition(context_, kReadable);
  meshes_.cull(scene, uniforms, frame, cache_);

  draw_calls_ = 0;
  if (uniforms.has_shadows()) {
    begin_pass(shadow_map_, false);
    draw_calls_ += meshes_.draw(MeshRenderer::Pass::kShadow, {&frame, 1});
    vkCmdEndRendering(context_);
  }
  shadow_map_.transition(context_, kReadable);
  VkSampler shadow_sampler = pipelines_.sampler({VK_FILTER_LINEAR, kClamp, kClamp, true});
  const std::array common{frame,
                          gpu::Descriptor::sampled(gpu::kShadowMap, shadow_map_, shadow_sampler)};

  begin_pass(*depth_, true);
  draw_calls_ += meshes_.draw(MeshRenderer::Pass::kOpaque, common);
  pipelines_.use(context_, {.program = gpu::Variant::Program::kSky});
  pipelines_.bind(context_, VK_PIPELINE_BIND_POINT_GRAPHICS, {&frame, 1});
  vkCmdSetCullMode(context_, VK_CULL_MODE_NONE);
  vkCmdDraw(context_, 3, 1, 0, 0);
  draw_calls_ += 1 + meshes_.draw(MeshRenderer::Pass::kBlended, common);
  draw_quads(quads.world, frame, true);
  draw_quads(quads.overlay, frame, false);
  vkCmdEndRendering(context_);
}
