// What the passes of one picture share.
#pragma once

#include "frame/quality.hpp"
#include "gpu/render_pass.hpp"
#include "loading/texture_cache.hpp"
#include "scene/scene.hpp"
#include "user_shaders/shader_cache.hpp"

struct Frame {
  gpu::CommandContext& context;
  gpu::Pipelines& pipelines;
  TextureCache& textures;
  ShaderCache& shaders;
  const Scene& scene;
  Quality quality;

  /// Of the scene itself and the overlay. Passes over a whole view do not count.
  std::uint32_t draw_calls = 0;
  std::uint32_t visible_meshes = 0;
  std::uint64_t triangles = 0;

  [[nodiscard]] gpu::RenderPass begin_pass(const gpu::Attachments& attachments) const {
    return {context, pipelines, attachments};
  }
  [[nodiscard]] gpu::Descriptor sampled(std::uint32_t binding, const gpu::Image& image,
                                        const gpu::Sampling& sampling) const {
    return gpu::Descriptor::sampled(binding, image, pipelines.sampler(sampling));
  }
  /// For each of the bindings from kFirstGameMap. It may load them.
  [[nodiscard]] std::vector<gpu::Descriptor> game_maps(std::span<const std::string> images) const {
    std::vector<gpu::Descriptor> maps;
    for (const std::string& name : images) {
      maps.push_back(sampled(gpu::kFirstGameMap + maps.size(), *textures.find(name).image, {}));
    }
    return maps;
  }
};
