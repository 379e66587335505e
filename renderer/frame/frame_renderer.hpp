// One picture from start to end. draw_picture() and draw_view() list its passes.
#pragma once

#include <deque>

#include "frame/default_bindings.hpp"
#include "gpu/swapchain.hpp"
#include "particles/particle_renderer.hpp"
#include "passes/bloom.hpp"
#include "passes/light_shadows.hpp"
#include "passes/occlusion.hpp"
#include "passes/screen_shaders.hpp"
#include "passes/sun_shadows.hpp"
#include "passes/tone_mapping.hpp"
#include "quads/quad_renderer.hpp"

class FrameRenderer {
 public:
  /// A `shortage` of memory from 1 lowers the quality, and each step beyond that halves textures.
  FrameRenderer(const gpu::Device& device, const Options& options, int shortage);

  /// Both return once the device is done with the scene.
  void show(const Scene& scene, ResolutionScaler::Seconds refresh_period);
  Picture screenshot(const Scene& scene);

  /// Has whatever changed on disk loaded anew.
  void refresh_assets();

  /// Of the last picture.
  struct Counts {
    std::uint32_t draw_calls = 0;
    std::uint32_t visible_meshes = 0;
    std::uint64_t triangles = 0;
    Quality quality = {};
  } counts;

 private:
  /// Those whose images have the size of one view.
  struct ViewPasses {
    OcclusionPass occlusion;
    ScenePass scene;
    BloomPass bloom;
    ToneMappingPass tone_mapping;
  };

  gpu::Image& record(const Scene& scene, const Quality& quality);
  gpu::Image& draw_picture(Frame& frame);
  void draw_view(Frame& frame, const View& full, const Camera& camera, ViewPasses& passes,
                 const Destination& destination);
  const Panorama* panorama(const std::string& image);
  void preload(Frame& frame, Preloads& preloads);

  const Options& options_;
  int shortage_;
  int halvings_;
  gpu::CommandContext context_;
  gpu::Pipelines pipelines_;
  DefaultBindings default_bindings_;
  TextureCache textures_;
  ShaderCache shaders_;
  CacheEntries<Panorama> panoramas_;
  MeshRenderer meshes_;
  QuadRenderer quads_;
  ParticleRenderer particles_;
  SunShadowPass sun_shadows_;
  LightShadowPass light_shadows_;
  std::deque<ViewPasses> views_;
  ScreenShaderPass screen_shaders_;
  std::optional<gpu::Image> picture_;
  ResolutionScaler scaler_;
  gpu::Swapchain swapchain_;
};
