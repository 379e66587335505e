// Draws sprites, tiles and texts in the world, and the overlay.
#pragma once

#include "quads/quad_list.hpp"

/// A camera's, and where it is on the screen.
struct ScreenView {
  View view;
  VkRect2D area;
};

class QuadRenderer final : public BlendedSource {
 public:
  QuadRenderer(const Options& options, int halvings)
      : fonts_(options.font.str(), Fonts::Errors::kReported),
        light_atlas_(false, halvings),
        encoded_atlas_(true, halvings) {}

  void collect(Frame& frame, const View& view, std::vector<BlendedItem>& items) override;
  void draw(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
            bool samples_depth) override;
  /// The lines of each view, and then the scene's overlay on the whole screen.
  void draw_overlay(Frame& frame, const View& screen, std::span<const ScreenView> views,
                    gpu::Image& picture);

  /// Has whatever changed on disk loaded anew.
  void preload(Frame& frame, const std::string& image) {
    (blends_encoded ? encoded_atlas_ : light_atlas_).image(frame, image);
  }
  void refresh();

  /// Whether the view that is collected next will be flat, and may blend the numbers of sRGB.
  bool blends_encoded = false;

 private:
  Fonts fonts_;
  Atlas light_atlas_;
  Atlas encoded_atlas_;
  // Of the last collect().
  std::vector<Quad> quads_;
  std::vector<std::uint32_t> ends_;
  glm::vec2 pixels_{0};
};
