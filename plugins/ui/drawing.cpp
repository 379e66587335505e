#include "drawing.hpp"

namespace {

using deps::renderer::Draw;

// Above what a game draws by itself.
constexpr std::int32_t kLayer = 100;

struct BoxRenderer {
  holm::Writer<Draw> draws;
  const Box* highlighted;

  void fill(const Box& box, float outset, float fill_fraction, const Rgba& color,
            float radius) const {
    draws.send({.x = box.x - outset,
                .y = box.y - outset,
                .width = (box.width + 2 * outset) * fill_fraction,
                .height = box.height + 2 * outset,
                .color = color,
                .radius = radius,
                .image = box.image,
                .layer = kLayer});
  }

  void draw_text(const Box& box, const Rgba& color, bool needs_shadow) const {
    if (box.text.empty()) return;
    const float margin = box.kind == Box::Kind::kButton ? kButtonMargin : 0;
    const Draw text{.x = box.x + margin,
                    .y = box.y + (box.height - box.text_height) / 2,
                    .width = box.width - 2 * margin,
                    .color = color,
                    .text = box.text,
                    .size = box.size,
                    .align = box.align,
                    .bold = box.bold,
                    .layer = kLayer};
    Draw shadow = text;
    shadow.x += 1 + box.size / 40;
    shadow.y += 1 + box.size / 40;
    shadow.color = {0, 0, 0, 0.85F * color[3]};
    if (needs_shadow) draws.send(shadow);
    draws.send(text);
  }

  void draw_box(const Box& box, bool has_background) const {
    switch (box.kind) {
      case Box::Kind::kText:
        return draw_text(box, box.color, !has_background);
      case Box::Kind::kImage:
        return fill(box, 0, 1, box.color, 0);
      case Box::Kind::kBar:
        fill(box, 2, 1, {0.04F, 0.05F, 0.08F, 0.92F}, 7);
        if (box.fill_fraction > 0) fill(box, 0, box.fill_fraction, box.color, 5);
        return draw_text(box, {1, 1, 1, 1}, true);
      case Box::Kind::kButton:
        if (&box == highlighted) fill(box, 2, 1, {1, 0.8F, 0.35F, 1}, 9);
        // The highlight would show through a disabled button, which is translucent.
        if (&box == highlighted && !box.is_enabled) fill(box, 0, 1, {0.04F, 0.05F, 0.08F, 1}, 7);
        fill(box, 0, 1,
             {box.color[0], box.color[1], box.color[2], box.is_enabled ? box.color[3] : 0.35F}, 7);
        return draw_text(box, {1, 1, 1, box.is_enabled ? 1 : 0.25F}, false);
      case Box::Kind::kPanel:
        if (box.color[3] > 0) fill(box, 0, 1, box.color, box.height < kScreenHeight ? 10 : 0);
        for (const Box& child : box.children) draw_box(child, has_background || box.color[3] > 0);
    }
  }
};

}  // namespace

void draw_page(const Page& page, const Box* highlighted, float screen_width,
               holm::Writer<Draw> draws) {
  const BoxRenderer renderer{draws, highlighted};
  for (const RootPanel& root : page.roots) {
    if (root.pauses)
      renderer.fill({.width = screen_width, .height = kScreenHeight}, 0, 1, {0, 0, 0, 0.6F}, 0);
    if (!root.box.children.empty()) renderer.draw_box(root.box, false);
  }
}
