// Shaders, and how resources are bound to them. All pipelines have one layout.
#pragma once

#include <array>
#include <compare>
#include <map>
#include <span>

#include "gpu/command_context.hpp"

namespace gpu {

/// As the shaders number them: uniform buffers, storage buffers, and then images.
enum Binding : std::uint32_t {
  kView,
  kLighting,
  kPart,
  kInstanceData,
  kMorphOffsets,
  kClusters,
  kSunShadowMap,
  kLightShadowMap,
  kReflectionMap,
  kOcclusionMap,
  kSceneDepth,
  kFirstMap,
  kFirstGameMap = kFirstMap + 5,
  kBindings = kFirstGameMap + 4,
};

inline constexpr std::uint32_t kPushBytes = 128;

struct Descriptor {
  std::uint32_t binding;
  VkDescriptorBufferInfo buffer = {};
  VkDescriptorImageInfo image = {};

  static Descriptor whole(Binding binding, const Buffer& buffer) {
    return {binding, {buffer.handle(), 0, VK_WHOLE_SIZE}};
  }
  static Descriptor of(Binding binding, const CommandContext::Slice& slice) {
    return {binding, {slice.buffer, slice.offset, slice.size}};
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
  bool mipmaps = true;
  bool blends_levels = true;

  /// With no repeating and no mipmaps.
  static Sampling plain(VkFilter filter, bool compares = false) {
    constexpr VkSamplerAddressMode kClamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    return {filter, kClamp, kClamp, compares, false};
  }
  auto operator<=>(const Sampling&) const = default;
};

/// Attributes are numbered from 0, through all streams.
struct VertexStream {
  std::uint32_t stride;
  VkVertexInputRate rate;
  std::vector<std::pair<VkFormat, std::uint32_t>> attributes = {};  ///< With their offsets.

  static VertexStream of_vectors(std::uint32_t count, VkVertexInputRate rate);
};

using Code = std::span<const std::uint32_t>;

/// It is known by its address.
struct Program {
  Code vertex;
  Code fragment;  ///< It may be empty.
  std::vector<VertexStream> streams = {};
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
};

/// Shaders give premultiplied alpha. In the light of a view, alpha is the share that keeps its
/// colour exactly: kOver adds to that share, and kOverLit takes from it.
enum class Blend : std::uint8_t { kNone, kOver, kOverLit };

/// A software rasteriser pays for every branch of a shader, so each case has its own.
struct Variant {
  static constexpr std::size_t kConstants = 12;

  std::array<std::uint32_t, kConstants> constants = {};  ///< By constant_id.
  Blend blend = Blend::kNone;
  bool writes_depth = false;
  auto operator<=>(const Variant&) const = default;
};

struct TargetFormat {
  VkFormat color = VK_FORMAT_UNDEFINED;
  VkFormat depth = VK_FORMAT_UNDEFINED;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  auto operator<=>(const TargetFormat&) const = default;
};

/// Each is made when it is first used.
class Pipelines {
 public:
  explicit Pipelines(const Device& device);

  VkPipeline find(const Program& program, const Variant& variant, const TargetFormat& target);
  /// Before a program is destroyed, with no commands under way.
  void forget(const Program& program) { pipelines_.erase(&program); }
  void bind(const CommandContext& context, std::span<const Descriptor> descriptors) const;
  void push(const CommandContext& context, std::span<const std::byte> constants) const;
  VkSampler sampler(const Sampling& sampling);

 private:
  struct Pipeline {
    VkPipeline handle = VK_NULL_HANDLE;
    DeletionQueue cleanup;
  };

  void make(const Program& program, const Variant& variant, const TargetFormat& target,
            Pipeline& pipeline) const;

  const Device& device_;
  VkPipelineLayout layout_;
  DeletionQueue cleanup_;
  std::map<const Program*, std::map<std::pair<Variant, TargetFormat>, Pipeline>> pipelines_;
  std::map<Sampling, VkSampler> samplers_;
};

}  // namespace gpu
