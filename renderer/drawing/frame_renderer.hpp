// One picture from start to end: uploads, culling, the sun's shadows, the scene, and the overlay.
#pragma once

#include "drawing/mesh_renderer.hpp"
#include "drawing/quads.hpp"
#include "gpu/swapchain.hpp"

class FrameRenderer {
 public:
  FrameRenderer(const gpu::Device& device, const Options& options);

  /// Both return once the device is done with the scene.
  void show(const Scene& scene);
  Picture screenshot(const Scene& scene);

  /// Has whatever changed on disk loaded anew.
  void refresh_assets();
  /// Of the last picture.
  void report(Statistics& statistics) const;

 private:
  void record(const Scene& scene);
  Quads build_quads(const Scene& scene, const FrameUniforms& uniforms);
  void resize_targets(VkExtent2D size);
  void begin_pass(gpu::Image& depth, bool has_color);
  void draw_quads(const std::vector<Quad>& quads, const gpu::Descriptor& frame, bool tests_depth);

  const gpu::Device& device_;
  gpu::CommandContext context_;
  gpu::Pipelines pipelines_;
  MeshRenderer meshes_;
  AssetCache cache_;
  Fonts fonts_;
  Atlas atlas_;
  gpu::Image shadow_map_;
  std::optional<gpu::Image> picture_;
  std::optional<gpu::Image> samples_;  ///< Empty with one for each pixel.
  std::optional<gpu::Image> depth_;
  gpu::Swapchain swapchain_;
  std::uint32_t draw_calls_ = 0;
  bool has_reported_atlas_ = false;
};
