#include "gpu/pipelines.hpp"

#include <array>
#include <cstdint>

namespace gpu {
namespace {

#include "shaders/cull.comp.h"
#include "shaders/mesh.frag.h"
#include "shaders/mesh.vert.h"
#include "shaders/quad.frag.h"
#include "shaders/quad.vert.h"
#include "shaders/shadow.frag.h"
#include "shaders/sky.frag.h"
#include "shaders/sky.vert.h"

using Program = Variant::Program;
using Code = std::span<const std::uint32_t>;

constexpr VkShaderStageFlags kDrawingStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

VkDescriptorType type_of(std::uint32_t binding) {
  if (binding == kFrame) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  return binding < kShadowMap ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                              : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

VkPipelineShaderStageCreateInfo stage_of(VkDevice device, VkShaderStageFlagBits stage, Code code,
                                         const VkSpecializationInfo* constants,
                                         DeletionQueue& cleanup) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = cleanup.make(device, vkCreateShaderModule, vkDestroyShaderModule,
                                 {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                  .codeSize = code.size_bytes(),
                                  .pCode = code.data()}),
          .pName = "main",
          .pSpecializationInfo = constants};
}

std::pair<Code, Code> code_of(const Variant& variant) {
  switch (variant.program) {
    case Program::kMesh:
      return {mesh_vert, mesh_frag};
    case Program::kShadow:
      return {mesh_vert, variant.is_masked ? Code(shadow_frag) : Code()};
    case Program::kSky:
      return {sky_vert, sky_frag};
    default:
      return {quad_vert, quad_frag};
  }
}

/// Vertices and instances are both rows of vec4.
struct VertexInput {
  std::vector<VkVertexInputBindingDescription> buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;

  explicit VertexInput(Program program) {
    if (program == Program::kSky) return;
    if (program != Program::kQuad) add(3, VK_VERTEX_INPUT_RATE_VERTEX);
    add(program == Program::kQuad ? 6 : 5, VK_VERTEX_INPUT_RATE_INSTANCE);
  }

  void add(std::uint32_t vectors, VkVertexInputRate rate) {
    const auto binding = static_cast<std::uint32_t>(buffers.size());
    buffers.push_back({binding, vectors * 16, rate});
    for (std::uint32_t i = 0; i < vectors; ++i) {
      attributes.push_back({static_cast<std::uint32_t>(attributes.size()), binding,
                            VK_FORMAT_R32G32B32A32_SFLOAT, i * 16});
    }
  }
};

}  // namespace

Pipelines::Pipelines(const Device& device, std::uint32_t wanted_samples) : device_(device) {
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  const VkSampleCountFlags supported =
      limits.framebufferColorSampleCounts & limits.framebufferDepthSampleCounts;
  while ((supported & wanted_samples) == 0) wanted_samples /= 2;
  samples_ = static_cast<VkSampleCountFlagBits>(wanted_samples);

  std::array<VkDescriptorSetLayoutBinding, kBindings> bindings{};
  for (std::uint32_t i = 0; i < kBindings; ++i) {
    const VkShaderStageFlags others =
        i < kShadowMap ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_FRAGMENT_BIT;
    bindings[i] = {i, type_of(i), 1, i == kFrame ? kDrawingStages | others : others};
  }
  VkDescriptorSetLayout set =
      cleanup_.make(device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                     .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                     .bindingCount = kBindings,
                     .pBindings = bindings.data()});
  const VkPushConstantRange constants{kDrawingStages, 0, 64};
  layout_ = cleanup_.make(device, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                           .setLayoutCount = 1,
                           .pSetLayouts = &set,
                           .pushConstantRangeCount = 1,
                           .pPushConstantRanges = &constants});
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = stage_of(device, VK_SHADER_STAGE_COMPUTE_BIT, cull_comp, nullptr, cleanup_),
      .layout = layout_};
  check(vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, &culling_),
        "compiling a shader");
  cleanup_.add([this] { vkDestroyPipeline(device_, culling_, nullptr); });
}

VkPipeline Pipelines::make(const Variant& variant) {
  const bool is_shadow = variant.program == Program::kShadow;
  const std::array<std::uint32_t, 4> values{variant.maps, variant.is_masked, variant.is_unlit,
                                            is_shadow};
  const std::array<VkSpecializationMapEntry, 4> entries{
      {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}}};
  const VkSpecializationInfo constants{entries.size(), entries.data(), sizeof(values),
                                       values.data()};
  DeletionQueue modules;
  const auto [vertex_code, fragment_code] = code_of(variant);
  std::vector stages{
      stage_of(device_, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, &constants, modules)};
  if (!fragment_code.empty()) {
    stages.push_back(
        stage_of(device_, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, &constants, modules));
  }

  const VertexInput input(variant.program);
  const VkPipelineVertexInputStateCreateInfo vertices{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = static_cast<std::uint32_t>(input.buffers.size()),
      .pVertexBindingDescriptions = input.buffers.data(),
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(input.attributes.size()),
      .pVertexAttributeDescriptions = input.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = variant.program == Program::kQuad ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                                                    : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = is_shadow ? VK_SAMPLE_COUNT_1_BIT : samples_};
  // Depth falls with distance, where a float has its precision.
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthWriteEnable = !variant.is_blended && variant.program != Program::kSky,
      .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
  // Shaders give premultiplied alpha.
  const VkPipelineColorBlendAttachmentState over{
      .blendEnable = variant.is_blended,
      .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .colorWriteMask = 0xF};
  const std::uint32_t attachments = is_shadow ? 0 : 1;
  const VkPipelineColorBlendStateCreateInfo blending{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = attachments,
      .pAttachments = &over};
  const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                  VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                  VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = dynamic_states.size(),
      .pDynamicStates = dynamic_states.data()};
  const VkPipelineRenderingCreateInfo formats{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = attachments,
      .pColorAttachmentFormats = &kColorFormat,
      .depthAttachmentFormat = is_shadow ? kShadowFormat : kDepthFormat};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &formats,
                                          .stageCount = static_cast<std::uint32_t>(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &vertices,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blending,
                                          .pDynamicState = &dynamic,
                                          .layout = layout_};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device_, nullptr, 1, &info, nullptr, &pipeline),
        "compiling a shader");
  cleanup_.add([this, pipeline] { vkDestroyPipeline(device_, pipeline, nullptr); });
  return pipeline;
}

void Pipelines::use(const CommandContext& context, const Variant& variant) {
  VkPipeline& pipeline = pipelines_[variant];
  if (pipeline == VK_NULL_HANDLE) pipeline = make(variant);
  vkCmdBindPipeline(context, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

void Pipelines::use_culling(const CommandContext& context) const {
  vkCmdBindPipeline(context, VK_PIPELINE_BIND_POINT_COMPUTE, culling_);
}

void Pipelines::bind(const CommandContext& context, VkPipelineBindPoint point,
                     std::span<const Descriptor> descriptors) const {
  std::vector<VkWriteDescriptorSet> writes;
  for (const Descriptor& each : descriptors) {
    writes.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                      .dstBinding = each.binding,
                      .descriptorCount = 1,
                      .descriptorType = type_of(each.binding),
                      .pImageInfo = &each.image,
                      .pBufferInfo = &each.buffer});
  }
  device_.push_descriptors(context, point, layout_, 0, writes.size(), writes.data());
}

void Pipelines::push(const CommandContext& context, std::span<const std::byte> constants) const {
  vkCmdPushConstants(context, layout_, kDrawingStages, 0, constants.size(), constants.data());
}

VkSampler Pipelines::sampler(const Sampling& sampling) {
  VkSampler& cached = samplers_[sampling];
  if (cached != VK_NULL_HANDLE) return cached;
  const bool is_nearest = sampling.filter == VK_FILTER_NEAREST;
  const bool repeats = sampling.wrap_u != VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return cached =
             cleanup_.make(device_, vkCreateSampler, vkDestroySampler,
                           {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                            .magFilter = sampling.filter,
                            .minFilter = VK_FILTER_LINEAR,
                            .mipmapMode = sampling.compares ? VK_SAMPLER_MIPMAP_MODE_NEAREST
                                                            : VK_SAMPLER_MIPMAP_MODE_LINEAR,
                            .addressModeU = sampling.wrap_u,
                            .addressModeV = sampling.wrap_v,
                            .anisotropyEnable = device_.has_anisotropy && repeats && !is_nearest,
                            .maxAnisotropy = 8,
                            .compareEnable = sampling.compares,
                            .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
                            .maxLod = sampling.compares ? 0 : VK_LOD_CLAMP_NONE});
}

}  // namespace gpu
