// The shaders, and how resources are bound to them. All pipelines have one layout.
#pragma once

#include <compare>
#include <map>
#include <span>

#include "gpu/command_context.hpp"

namespace gpu {

inline constexpr VkFormat kColorFormat = VK_FORMAT_B8G8R8A8_SRGB;
inline constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;
inline constexpr VkFormat kShadowFormat = VK_FORMAT_D16_UNORM;

/// As the shaders number them.
enum Binding : std::uint32_t {
  kFrame,
  kInstances,
  kEarlierInstances,
  kBatches,
  kVisible,
  kShadowCasters,
  kShadowMap,
  kAtlas,
  kFirstMap,
  kBindings = kFirstMap + 5,
};

struct Descriptor {
  std::uint32_t binding;
  VkDescriptorBufferInfo buffer = {};
  VkDescriptorImageInfo image = {};

  static Descriptor whole(Binding binding, const Buffer& buffer) {
    return {binding, {buffer.handle(), 0, VK_WHOLE_SIZE}};
  }
  static Descriptor sampled(std::uint32_t binding, const Image& image, VkSampler sampler) {
    return {binding, {}, {sampler, image.view(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}};
  }
};

struct Sampling {
  VkFilter filter = VK_FILTER_LINEAR;
  VkSamplerAddressMode wrap_u = VK_SAMPLER_ADDRESS_MODE_REPEAT;
  VkSamplerAddressMode wrap_v = VK_SAMPLER_ADDRESS_MODE_REPEAT;
  bool compares = false;
  auto operator<=>(const Sampling&) const = default;
};

/// A software rasteriser pays for every branch of a shader, so each case has its own.
struct Variant {
  enum class Program { kMesh, kShadow, kSky, kQuad };

  Program program = Program::kMesh;
  std::uint32_t maps = 0;  ///< 0 for none, 1 for the colour's, and 2 for all.
  bool is_masked = false;
  bool is_blended = false;
  bool is_unlit = false;
  auto operator<=>(const Variant&) const = default;
};

/// Each is made when it is first used.
class Pipelines {
 public:
  Pipelines(const Device& device, std::uint32_t wanted_samples);

  void use(const CommandContext& context, const Variant& variant);
  void use_culling(const CommandContext& context) const;
  void bind(const CommandContext& context, VkPipelineBindPoint point,
            std::span<const Descriptor> descriptors) const;
  void push(const CommandContext& context, std::span<const std::byte> constants) const;
  VkSampler sampler(const Sampling& sampling);

  [[nodiscard]] VkSampleCountFlagBits samples() const { return samples_; }

 private:
  VkPipeline make(const Variant& variant);

  const Device& device_;
  VkSampleCountFlagBits samples_;
  VkPipelineLayout layout_;
  VkPipeline culling_ = VK_NULL_HANDLE;
  std::map<Variant, VkPipeline> pipelines_;
  std::map<Sampling, VkSampler> samplers_;
  DeletionQueue cleanup_;
};

}  // namespace gpu
