// Draws particles: one call for each group, whose vertex shader works out where each one is.
#pragma once

#include "frame/blended.hpp"

class ParticleRenderer final : public BlendedSource {
 public:
  void collect(Frame& frame, const View& view, std::vector<BlendedItem>& items) override;
  void draw(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
            bool samples_depth) override;

 private:
  struct Visible {
    const ParticleBatch* batch;
    const gpu::Image* image;
    std::uint32_t count;
  };

  std::vector<Visible> visible_;
  gpu::CommandContext::Slice indices_{};
  bool has_reported_limit_ = false;
};
