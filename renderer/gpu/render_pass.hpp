#pragma once

#include <optional>

#include "gpu/pipelines.hpp"

namespace gpu {

struct Attachments {
  Image* color = nullptr;
  Image* depth = nullptr;    ///< It is cleared.
  Image* resolve = nullptr;  ///< It gets the average of the colour's samples.
  std::optional<VkRect2D> area = {};
  std::optional<VkClearColorValue> clear = {};
  bool keeps_color = false;
  bool is_encoded = false;  ///< Shaders write the colour's bytes, with no conversion to sRGB.
};

/// Drawing to some images, from its construction to its destruction, after which they can be
/// sampled. Nothing can be uploaded meanwhile.
class RenderPass {
 public:
  RenderPass(CommandContext& its_context, Pipelines& pipelines, const Attachments& attachments);
  RenderPass(const RenderPass&) = delete;
  RenderPass& operator=(const RenderPass&) = delete;
  ~RenderPass();

  void set_viewport(const VkRect2D& area) const;
  /// No face is culled afterwards.
  void use(const Program& program, const Variant& variant = {});
  /// What is bound stays until its binding is bound again.
  void bind(std::span<const Descriptor> descriptors) const {
    pipelines_.bind(context, descriptors);
  }
  void bind(const Descriptor& descriptor) const { bind({&descriptor, 1}); }
  void bind(std::uint32_t binding, const Image& image, const Sampling& sampling) const {
    bind(Descriptor::sampled(binding, image, pipelines_.sampler(sampling)));
  }
  template <class Constants>
  void push(const Constants& constants) const {
    pipelines_.push(context, std::as_bytes(std::span(&constants, 1)));
  }
  /// One triangle over the viewport.
  void fill() const { vkCmdDraw(context, 3, 1, 0, 0); }
  [[nodiscard]] bool is_encoded() const { return attachments_.is_encoded; }

  CommandContext& context;

 private:
  Pipelines& pipelines_;
  Attachments attachments_;
  TargetFormat format_;
  VkPipeline current_ = VK_NULL_HANDLE;
};

}  // namespace gpu
