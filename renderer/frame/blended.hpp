// All that is see-through, of whatever kind, is drawn in one order.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "frame/frame.hpp"
#include "frame/view.hpp"

class BlendedSource;

struct BlendedItem {
  BlendedSource* source;
  std::uint32_t index;  ///< Its source's own number for it.
  std::int32_t layer;
  float depth;       ///< Within a layer, the greatest is drawn first.
  glm::vec4 sphere;  ///< Its bounds.
  /// It is drawn at the full resolution, unless something else that is see-through covers it.
  bool is_text = false;
  /// It may be brighter than white, so the view needs its light target.
  bool needs_light = false;
  /// A view that can be flat then is, and blends the numbers of sRGB and not the light.
  bool prefers_encoded = false;
  /// Nothing that is drawn before it shows anywhere, unless a mesh hides it.
  bool covers_view = false;
  /// At one depth, the highest is drawn first, and then the least in order.
  float height = std::numeric_limits<float>::infinity();
  std::int32_t order = 0;
};

class BlendedSource {
 public:
  virtual ~BlendedSource() = default;

  /// Outside any pass, so it may upload. The items are good until the next call.
  virtual void collect(Frame& frame, const View& view, std::vector<BlendedItem>& items) = 0;
  /// Some of its own, in order. The view's uniforms are bound. With `samples_depth`, which is only
  /// for texts, the pass has no depth and shaders/scene_depth.glsl is set up.
  virtual void draw(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
                    bool samples_depth) = 0;
};

/// In the order of drawing, with the `items` that there are already.
std::vector<BlendedItem> collect_blended(Frame& frame, const View& view,
                                         std::span<BlendedSource* const> sources,
                                         std::vector<BlendedItem> items = {});
/// Removes the texts that can as well be drawn after all the rest, and gives them.
std::vector<BlendedItem> take_uncovered_texts(const View& view, std::vector<BlendedItem>& items);
void draw_blended(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
                  bool samples_depth = false);
