#include "quads/quad_renderer.hpp"

#include "quads/quad_batches.hpp"

void QuadRenderer::collect(Frame& frame, const View& view, std::vector<BlendedItem>& items) {
  quads_.clear();
  QuadList list{frame, view, blends_encoded ? encoded_atlas_ : light_atlas_, fonts_, quads_};
  add_tile_layers(list);
  add_sprites(list);
  add_texts(list);
  list.atlas.make_readable(frame.context);
  for (const BlendedItem& item : list.items) items.emplace_back(item).source = this;
  ends_ = std::move(list.ends);
  pixels_ = view.pixels;
}

void QuadRenderer::draw(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
                        bool samples_depth) {
  std::vector<const Quad*> ordered;
  for (const BlendedItem& item : items) {
    for (std::uint32_t i = item.index == 0 ? 0 : ends_[item.index - 1]; i < ends_[item.index];
         ++i) {
      ordered.push_back(&quads_[i]);
    }
  }
  draw_quads(frame, pass, ordered, pixels_, samples_depth);
}

void QuadRenderer::draw_overlay(Frame& frame, const View& screen, std::span<const ScreenView> views,
                                gpu::Image& picture) {
  const auto draw_over = [&](void (*add)(QuadList&), const ScreenView& where) {
    quads_.clear();
    QuadList list{frame, where.view, light_atlas_, fonts_, quads_};
    add(list);
    if (quads_.empty()) return;
    light_atlas_.make_readable(frame.context);
    std::vector<const Quad*> ordered;
    ordered.reserve(quads_.size());
    for (const Quad& quad : quads_) ordered.push_back(&quad);
    gpu::RenderPass pass =
        frame.begin_pass({.color = &picture, .area = where.area, .keeps_color = true});
    pass.bind(where.view.descriptor(frame.context));
    draw_quads(frame, pass, ordered, where.view.pixels, false);
  };
  for (const ScreenView& each : views) draw_over(add_lines, each);
  draw_over(add_overlay, {screen, {{}, picture.size()}});
}

void QuadRenderer::refresh() {
  const bool have_fonts_changed = fonts_.refresh();
  light_atlas_.refresh(have_fonts_changed);
  encoded_atlas_.refresh(have_fonts_changed);
}
