// Culls the meshes on the device, and draws what is left of each part of each batch in one call.
#pragma once

#include "drawing/frame_uniforms.hpp"
#include "loading/asset_cache.hpp"

class Meshes {
 public:
  enum class Pass { kShadow, kOpaque, kBlended };

  Meshes(gpu::Job& job, gpu::Pipelines& pipelines) : job_(job), pipelines_(pipelines) {}

  void cull(const Scene& scene, const FrameFacts& facts, const gpu::Bound& frame, Library& library);
  /// Returns the number of calls. `common` is what every call needs bound.
  std::uint32_t draw(Pass pass, std::span<const gpu::Bound> common);
  /// Known once the job is done.
  [[nodiscard]] std::uint32_t visible() const;

 private:
  struct Call {
    const LoadedModel* model;
    const Part* part;
    std::uint32_t batch;
    std::uint32_t first_instance;
    std::uint8_t flags;
    gpu::Variant variant;
    std::vector<gpu::Bound> maps;
  };

  void plan(const Batch& batch, std::uint32_t index, std::uint32_t first, const LoadedModel& model,
            Library& library);
  void reserve(std::optional<gpu::Buffer>& buffer, std::size_t size) const;

  gpu::Job& job_;
  gpu::Pipelines& pipelines_;
  std::vector<Call> calls_;
  std::optional<gpu::Buffer> batches_;
  std::optional<gpu::Buffer> commands_;  ///< For each call, the camera's and then the sun's.
  std::optional<gpu::Buffer> seen_;
  std::optional<gpu::Buffer> casting_;
  gpu::Job::Piece tallies_{};
};
