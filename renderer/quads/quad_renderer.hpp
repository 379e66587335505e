// Draws sprites and texts in the world, and the overlay.
#pragma once

#include "quads/quads.hpp"

/// A camera's, and where it is on the screen.
struct ScreenView {
  View view;
  VkRect2D area;
};

class QuadRenderer final : public BlendedSource {
 public:
  QuadRenderer(const gpu::Device& device, const Options& options)
      : fonts_(options.font.str(), Fonts::Errors::kReported), atlas_(device) {}

  void collect(Frame& frame, const View& view, std::vector<BlendedItem>& items) override;
  void draw(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
            bool samples_depth) override;
  /// The lines of each view, and then the scene's overlay on the whole screen.
  void draw_overlay(Frame& frame, const View& screen, std::span<const ScreenView> views,
                    gpu::Image& picture);

  /// Has whatever changed on disk loaded anew.
  void refresh();

 private:
  Quads build(Quads::Kind kind, Frame& frame, const View& view);
  void draw_quads(Frame& frame, gpu::RenderPass& pass, std::span<const Quad> quads,
                  bool samples_depth);

  Fonts fonts_;
  Atlas atlas_;
  Quads world_;
  bool has_reported_atlas_ = false;
};
