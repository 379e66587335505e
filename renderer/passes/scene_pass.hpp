#pragma once

#include "passes/lighting.hpp"

/// Where a view ends up.
struct Destination {
  gpu::Image& image;
  VkRect2D area;

  /// What other views have drawn stays.
  [[nodiscard]] gpu::Attachments attachments(bool is_encoded) const {
    const bool is_whole =
        area.extent.width == image.size().width && area.extent.height == image.size().height;
    return {.color = &image, .area = area, .keeps_color = !is_whole, .is_encoded = is_encoded};
  }
};

/// Draws the opaque meshes, the sky, and then what is see-through, as light of any strength.
class ScenePass {
 public:
  gpu::Image& draw(Frame& frame, const View& view, MeshRenderer& meshes, const Lighting& lighting,
                   std::span<const BlendedItem> blended);
  /// Of the last draw().
  [[nodiscard]] const gpu::Image& depth() const { return *depth_; }

 private:
  std::optional<gpu::Image> light_;
  std::optional<gpu::Image> samples_;
  std::optional<gpu::Image> depth_;
};

/// A view with no mesh and no effect needs no depth and no tone mapping.
void draw_flat_scene(Frame& frame, const View& view, const Lighting& lighting,
                     std::span<const BlendedItem> blended, const Destination& destination);

/// Over a view that was drawn smaller and scaled up, whose depths hide them.
void draw_sharp_texts(Frame& frame, const View& view, std::span<const BlendedItem> texts,
                      const gpu::Image& depth, const Destination& destination);
