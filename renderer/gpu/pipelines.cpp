#include "gpu/pipelines.hpp"

namespace gpu {
namespace {

constexpr VkShaderStageFlags kDrawingStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

VkDescriptorType type_of(std::uint32_t binding) {
  if (binding < kInstanceData) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  return binding < kSunShadowMap ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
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

struct VertexInput {
  std::vector<VkVertexInputBindingDescription> buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;

  explicit VertexInput(const Program& program) {
    for (const VertexStream& stream : program.streams) {
      const auto binding = static_cast<std::uint32_t>(buffers.size());
      buffers.push_back({binding, stream.stride, stream.rate});
      for (const auto& [format, offset] : stream.attributes) {
        attributes.push_back(
            {static_cast<std::uint32_t>(attributes.size()), binding, format, offset});
      }
    }
  }
};

}  // namespace

VertexStream VertexStream::of_vectors(std::uint32_t count, VkVertexInputRate rate) {
  VertexStream stream{count * 16, rate};
  for (std::uint32_t i = 0; i < count; ++i) {
    stream.attributes.emplace_back(VK_FORMAT_R32G32B32A32_SFLOAT, i * 16);
  }
  return stream;
}

Pipelines::Pipelines(const Device& device) : device_(device) {
  std::array<VkDescriptorSetLayoutBinding, kBindings> bindings{};
  for (std::uint32_t i = 0; i < kBindings; ++i) bindings[i] = {i, type_of(i), 1, kDrawingStages};
  VkDescriptorSetLayout set =
      cleanup_.make(device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                     .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                     .bindingCount = kBindings,
                     .pBindings = bindings.data()});
  const VkPushConstantRange constants{kDrawingStages, 0, kPushBytes};
  layout_ = cleanup_.make(device, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                           .setLayoutCount = 1,
                           .pSetLayouts = &set,
                           .pushConstantRangeCount = 1,
                           .pPushConstantRanges = &constants});
}

void Pipelines::make(const Program& program, const Variant& variant, const TargetFormat& target,
                     Pipeline& pipeline) const {
  std::array<VkSpecializationMapEntry, Variant::kConstants> entries{};
  for (std::uint32_t i = 0; i < entries.size(); ++i) entries[i] = {i, 4 * i, 4};
  const VkSpecializationInfo constants{entries.size(), entries.data(), sizeof(variant.constants),
                                       variant.constants.data()};
  DeletionQueue modules;
  std::vector stages{
      stage_of(device_, VK_SHADER_STAGE_VERTEX_BIT, program.vertex, &constants, modules)};
  if (!program.fragment.empty()) {
    stages.push_back(
        stage_of(device_, VK_SHADER_STAGE_FRAGMENT_BIT, program.fragment, &constants, modules));
  }

  const VertexInput input(program);
  const VkPipelineVertexInputStateCreateInfo vertices{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = static_cast<std::uint32_t>(input.buffers.size()),
      .pVertexBindingDescriptions = input.buffers.data(),
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(input.attributes.size()),
      .pVertexAttributeDescriptions = input.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = program.topology};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = target.samples};
  // Depth falls with distance, where a float has its precision.
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthWriteEnable = variant.writes_depth,
      .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
  // Shaders give premultiplied alpha.
  const VkPipelineColorBlendAttachmentState over{
      .blendEnable = variant.blend != Blend::kNone,
      .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .srcAlphaBlendFactor =
          variant.blend == Blend::kOverLit ? VK_BLEND_FACTOR_ZERO : VK_BLEND_FACTOR_ONE,
      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .colorWriteMask = 0xF};
  const std::uint32_t attachments = target.color == VK_FORMAT_UNDEFINED ? 0 : 1;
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
      .pColorAttachmentFormats = &target.color,
      .depthAttachmentFormat = target.depth};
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
  check(vkCreateGraphicsPipelines(device_, nullptr, 1, &info, nullptr, &pipeline.handle),
        "compiling a shader");
  pipeline.cleanup.add([&device = device_, handle = pipeline.handle] {
    vkDestroyPipeline(device, handle, nullptr);
  });
}

VkPipeline Pipelines::find(const Program& program, const Variant& variant,
                           const TargetFormat& target) {
  Pipeline& pipeline = pipelines_[&program][{variant, target}];
  if (pipeline.handle == VK_NULL_HANDLE) make(program, variant, target, pipeline);
  return pipeline.handle;
}

void Pipelines::bind(const CommandContext& context, std::span<const Descriptor> descriptors) const {
  std::vector<VkWriteDescriptorSet> writes;
  for (const Descriptor& each : descriptors) {
    writes.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                      .dstBinding = each.binding,
                      .descriptorCount = 1,
                      .descriptorType = type_of(each.binding),
                      .pImageInfo = &each.image,
                      .pBufferInfo = &each.buffer});
  }
  device_.push_descriptors(context, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, writes.size(),
                           writes.data());
}

void Pipelines::push(const CommandContext& context, std::span<const std::byte> constants) const {
  vkCmdPushConstants(context, layout_, kDrawingStages, 0, constants.size(), constants.data());
}

VkSampler Pipelines::sampler(const Sampling& sampling) {
  VkSampler& cached = samplers_[sampling];
  if (cached != VK_NULL_HANDLE) return cached;
  const bool is_nearest = sampling.filter == VK_FILTER_NEAREST;
  const bool repeats = sampling.wrap_u != VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  const bool blends_levels = sampling.mipmaps && sampling.blends_levels;
  return cached = cleanup_.make(device_, vkCreateSampler, vkDestroySampler,
                                {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = sampling.filter,
                                 .minFilter = sampling.mipmaps ? VK_FILTER_LINEAR : sampling.filter,
                                 .mipmapMode = blends_levels ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                             : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                 .addressModeU = sampling.wrap_u,
                                 .addressModeV = sampling.wrap_v,
                                 .anisotropyEnable = device_.has_anisotropy && repeats &&
                                                     !is_nearest && sampling.mipmaps,
                                 .maxAnisotropy = 8,
                                 .compareEnable = sampling.compares,
                                 .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
                                 .maxLod = sampling.mipmaps ? VK_LOD_CLAMP_NONE : 0});
}

}  // namespace gpu
