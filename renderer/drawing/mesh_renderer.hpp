// Culls the meshes on the device, and draws what is left of each part of each batch in one call.
#pragma once

#include "drawing/frame_uniforms.hpp"
#include "loading/asset_cache.hpp"

class MeshRenderer {
 public:
  enum class Pass { kShadow, kOpaque, kBlended };

  MeshRenderer(gpu::CommandContext& context, gpu::Pipelines& pipelines)
      : context_(context), pipelines_(pipelines) {}

  void cull(const Scene& scene, const FrameUniforms& uniforms, const gpu::Descriptor& frame,
            AssetCache& cache);
  /// Returns the number of calls. `common` is what every call needs bound.
  std::uint32_t draw(Pass pass, std::span<const gpu::Descriptor> common);
  /// Known once the commands have run.
  [[nodiscard]] std::uint32_t visible() const;

 private:
  struct DrawCall {
    const LoadedModel* model;
    const Part* part;
    std::uint32_t batch;
    std::uint32_t first_instance;
    std::uint8_t flags;
    gpu::Variant variant;
    std::vector<gpu::Descriptor> maps;
  };

  void add_calls(const Batch& batch, std::uint32_t index, std::uint32_t first,
                 const LoadedModel& model, AssetCache& cache);
  void reserve(std::optional<gpu::Buffer>& buffer, std::size_t size) const;

  gpu::CommandContext& context_;
  gpu::Pipelines& pipelines_;
  std::vector<DrawCall> calls_;
  std::optional<gpu::Buffer> batches_;
  std::optional<gpu::Buffer> commands_;  ///< For each call, the camera's and then the sun's.
  std::optional<gpu::Buffer> visible_;
  std::optional<gpu::Buffer> shadow_casters_;
  gpu::CommandContext::Slice batch_counts_{};
};
