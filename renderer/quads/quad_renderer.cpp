#include "quads/quad_renderer.hpp"

namespace {

#include "shaders/quad.frag.h"
#include "shaders/quad.vert.h"

}  // namespace

// A full atlas starts afresh with what these need.
Quads QuadRenderer::build(Quads::Kind kind, Frame& frame, const View& view) {
  Quads quads = make_quads(kind, frame.context, frame.scene, view, atlas_, fonts_);
  if (atlas_.has_overflowed()) {
    atlas_.clear();
    quads = make_quads(kind, frame.context, frame.scene, view, atlas_, fonts_);
    if (atlas_.has_overflowed() && !std::exchange(has_reported_atlas_, true)) {
      std::puts(
          "one picture's sprites and glyphs take more than 4096 by 4096 pixels; make some smaller");
    }
  }
  atlas_.image.make_readable(frame.context);
  return quads;
}

void QuadRenderer::draw_quads(Frame& frame, gpu::RenderPass& pass, std::span<const Quad> quads,
                              bool samples_depth) {
  constexpr VkSamplerAddressMode kClamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  static const gpu::Program program{quad_vert,
                                    quad_frag,
                                    {gpu::VertexStream::of_vectors(6, VK_VERTEX_INPUT_RATE_INSTANCE)},
                                    VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  if (quads.empty()) return;
  pass.use(program, {.constants = {samples_depth ? 1U : 0U}, .blend = gpu::Blend::kOver});
  pass.bind(gpu::kFirstMap, atlas_.image, {VK_FILTER_LINEAR, kClamp, kClamp});
  const gpu::CommandContext::Slice slice = frame.context.stage(std::as_bytes(quads));
  vkCmdBindVertexBuffers(frame.context, 0, 1, &slice.buffer, &slice.offset);
  vkCmdDraw(frame.context, 4, quads.size(), 0, 0);
  ++frame.draw_calls;
}

void QuadRenderer::collect(Frame& frame, const View& view, std::vector<BlendedItem>& items) {
  world_ = build(Quads::Kind::kWorld, frame, view);
  for (const BlendedItem& item : world_.items) items.emplace_back(item).source = this;
}

void QuadRenderer::draw(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
                        bool samples_depth) {
  std::vector<Quad> quads;
  for (const BlendedItem& item : items) {
    const auto all = world_.quads.begin();
    quads.insert(quads.end(), all + (item.index == 0 ? 0 : world_.ends[item.index - 1]),
                 all + world_.ends[item.index]);
  }
  draw_quads(frame, pass, quads, samples_depth);
}

void QuadRenderer::draw_overlay(Frame& frame, const View& screen, std::span<const ScreenView> views,
                                gpu::Image& picture) {
  const auto draw_over = [&](Quads::Kind kind, const ScreenView& where) {
    const Quads quads = build(kind, frame, where.view);
    if (quads.quads.empty()) return;
    gpu::RenderPass pass =
        frame.begin_pass({.color = &picture, .area = where.area, .keeps_color = true});
    pass.bind(where.view.descriptor(frame.context));
    draw_quads(frame, pass, quads.quads, false);
  };
  for (const ScreenView& each : views) draw_over(Quads::Kind::kLines, each);
  draw_over(Quads::Kind::kOverlay, {screen, {{}, picture.size()}});
}

void QuadRenderer::refresh() {
  atlas_.refresh();
  if (fonts_.refresh()) atlas_.clear();
}
