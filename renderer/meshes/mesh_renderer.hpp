// Draws the meshes of a view, with one call for each part of each group at each level.
#pragma once

#include "frame/blended.hpp"
#include "meshes/mesh_set.hpp"

/// Which light a view has, as far as a shader is specialised for that.
struct LightingFeatures {
  std::uint32_t cascades = 0;
  std::uint32_t lights = 0;  ///< Rounded up, so that there are few variants.
  bool is_clustered = false;
  bool has_light_shadows = false;
  bool has_panorama = false;
  bool has_occlusion = false;
};

class MeshRenderer final : public BlendedSource {
 public:
  MeshRenderer(gpu::CommandContext& context, int halvings) : set(context, halvings) {}

  /// Culls for a camera. The next three draw what it sees, with the view's uniforms bound.
  void look(Frame& frame, const View& view);
  void draw_depth(Frame& frame, gpu::RenderPass& pass);
  /// This and the next need the view's lighting bound, and `features` set.
  void draw_opaque(Frame& frame, gpu::RenderPass& pass);
  void draw(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
            bool samples_depth) override;
  void collect(Frame& frame, const View& view, std::vector<BlendedItem>& items) override;
  [[nodiscard]] bool sees_any() const { return !visible_.empty(); }

  /// Culls for a light, and draws with its uniforms.
  void draw_shadows(Frame& frame, gpu::RenderPass& pass, const View& view, const Frustum& casters);

  MeshSet set;
  LightingFeatures features;

 private:
  /// Instances of one group at one level.
  struct Run {
    std::uint32_t group;
    std::uint32_t level;
    gpu::CommandContext::Slice instances;
    float furthest = 0;
  };

  std::vector<Run> opaque_runs(Frame& frame, std::span<const VisibleMesh> meshes, bool sorts) const;
  void draw_runs(Frame& frame, gpu::RenderPass& pass, const Frustum& frustum,
                 std::span<const Run> runs, bool is_depth);
  void draw_part(Frame& frame, gpu::RenderPass& pass, const Frustum& frustum, const Run& run,
                 const MeshGroup::DrawnPart& drawn, bool is_depth) const;

  Frustum frustum_;
  std::vector<VisibleMesh> visible_;
  std::vector<Run> runs_;
  std::vector<std::pair<const VisibleMesh*, const MeshGroup::DrawnPart*>> blended_;
};
