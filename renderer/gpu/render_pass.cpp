#include "gpu/render_pass.hpp"

namespace gpu {

RenderPass::RenderPass(CommandContext& its_context, Pipelines& pipelines,
                       const Attachments& attachments)
    : context(its_context), pipelines_(pipelines), attachments_(attachments) {
  constexpr VkImageLayout kColorLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  constexpr VkImageLayout kDepthLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
  VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                  .imageLayout = kColorLayout,
                                  .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
  VkRenderingAttachmentInfo depth{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                  .imageLayout = kDepthLayout,
                                  .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  VkExtent2D size{};
  if (Image* image = attachments.depth) {
    image->transition(context, kDepthLayout);
    depth.imageView = image->view();
    format_.depth = image->format();
    format_.samples = image->samples();
    size = image->size();
  }
  if (Image* image = attachments.color) {
    image->transition(context, kColorLayout);
    color.imageView = attachments.is_encoded ? image->encoded_view() : image->view();
    format_.color = attachments.is_encoded ? kEncodedFormat : image->format();
    format_.samples = image->samples();
    size = image->size();
  }
  if (attachments.keeps_color) color.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
  if (attachments.clear) {
    color.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
    color.clearValue.color = *attachments.clear;
  }
  if (Image* image = attachments.resolve) {
    image->transition(context, kColorLayout);
    color.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
    color.resolveImageView = image->view();
    color.resolveImageLayout = kColorLayout;
  }
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = attachments.area.value_or(VkRect2D{{}, size}),
                             .layerCount = 1,
                             .colorAttachmentCount = attachments.color != nullptr ? 1U : 0U,
                             .pColorAttachments = &color,
                             .pDepthAttachment = attachments.depth != nullptr ? &depth : nullptr};
  vkCmdBeginRendering(context, &info);
  set_viewport(info.renderArea);
  vkCmdSetDepthTestEnable(context, attachments.depth != nullptr ? VK_TRUE : VK_FALSE);
  vkCmdSetFrontFace(context, VK_FRONT_FACE_COUNTER_CLOCKWISE);
}

RenderPass::~RenderPass() {
  vkCmdEndRendering(context);
  for (Image* image : {attachments_.color, attachments_.depth, attachments_.resolve}) {
    if (image != nullptr && image->samples() == VK_SAMPLE_COUNT_1_BIT)
      image->make_readable(context);
  }
}

void RenderPass::set_viewport(const VkRect2D& area) const {
  const VkViewport viewport{static_cast<float>(area.offset.x),
                            static_cast<float>(area.offset.y),
                            static_cast<float>(area.extent.width),
                            static_cast<float>(area.extent.height),
                            0,
                            1};
  vkCmdSetViewport(context, 0, 1, &viewport);
  vkCmdSetScissor(context, 0, 1, &area);
}

void RenderPass::use(const Program& program, const Variant& variant) {
  VkPipeline pipeline = pipelines_.find(program, variant, format_);
  if (pipeline != current_) vkCmdBindPipeline(context, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  current_ = pipeline;
  vkCmdSetCullMode(context, VK_CULL_MODE_NONE);
}

}  // namespace gpu
