#include "meshes/mesh_renderer.hpp"

#include <algorithm>

#include "meshes/mesh_programs.hpp"

namespace {

/// As shaders/part.glsl numbers them.
enum Constant {
  kMaps,
  kMasked,
  kBlended,
  kUnlit,
  kDepthOnly,
  kCascades,
  kFine,
  kClustered,
  kLightShadows,
  kPanorama,
  kOcclusion,
  kLights,
};

gpu::Variant variant_of(const MeshGroup::DrawnPart& drawn, const LightingFeatures& features,
                        const Quality& quality, bool is_depth) {
  gpu::Variant variant{.writes_depth = !drawn.is_blended};
  auto& constants = variant.constants;
  constants[kMasked] = drawn.is_masked;
  constants[kDepthOnly] = is_depth;
  constants[kMaps] = is_depth ? drawn.is_masked : drawn.maps;
  if (is_depth) return variant;
  if (drawn.is_blended) variant.blend = drawn.is_unlit ? gpu::Blend::kOver : gpu::Blend::kOverLit;
  constants[kBlended] = drawn.is_blended;
  constants[kUnlit] = drawn.is_unlit;
  if (drawn.is_unlit) return variant;
  constants[kCascades] = features.cascades;
  constants[kFine] = quality.has_fine_shading;
  constants[kLights] = features.is_clustered ? 0 : features.lights;
  constants[kClustered] = features.is_clustered;
  constants[kLightShadows] = features.has_light_shadows;
  constants[kPanorama] = features.has_panorama;
  constants[kOcclusion] = features.has_occlusion && !drawn.is_blended;
  return variant;
}

const gpu::Program& program_of(const MeshGroup& group, bool is_masked, bool is_depth) {
  if (group.shader != nullptr) {
    const auto& [shaded, depth] = group.shader->programs[group.is_posed() ? 1 : 0];
    if (!is_depth) return shaded;
    if (group.moves_vertices() || !depth.fragment.empty()) return depth;
  }
  return is_depth ? depth_program(group.is_posed(), is_masked) : shaded_program(group.is_posed());
}

}  // namespace

// What is nearer goes first, so that a software rasteriser shades less of what is hidden.
std::vector<MeshRenderer::Run> MeshRenderer::opaque_runs(Frame& frame,
                                                         std::span<const VisibleMesh> meshes,
                                                         bool sorts) const {
  constexpr std::size_t kMostLevels = 8;
  constexpr std::size_t kMostSorted = 16384;
  std::vector<std::vector<const VisibleMesh*>> buckets(set.groups.size() * kMostLevels);
  for (const VisibleMesh& mesh : meshes) {
    if (set.groups[mesh.group].has_opaque) {
      buckets[mesh.group * kMostLevels + mesh.level].push_back(&mesh);
    }
  }
  std::vector<Run> runs;
  for (std::vector<const VisibleMesh*>& bucket : buckets) {
    if (bucket.empty()) continue;
    if (sorts && meshes.size() <= kMostSorted)
      std::ranges::stable_sort(bucket, {}, &VisibleMesh::depth);
    Run& run = runs.emplace_back(Run{bucket[0]->group, bucket[0]->level,
                                     frame.context.scratch(bucket.size() * sizeof(DrawInstance))});
    auto* next = static_cast<DrawInstance*>(run.instances.data);
    for (const VisibleMesh* mesh : bucket) {
      *next++ = *mesh->instance;
      run.furthest = std::max(run.furthest, mesh->depth + mesh->radius);
    }
  }
  if (sorts) std::ranges::stable_sort(runs, {}, &Run::furthest);
  return runs;
}

void MeshRenderer::draw_part(Frame& frame, gpu::RenderPass& pass, const Frustum& frustum,
                             const Run& run, const MeshGroup::DrawnPart& drawn,
                             bool is_depth) const {
  const MeshGroup& group = set.groups[run.group];
  const Part::Level& level = drawn.part->levels[run.level];
  const bool needs_only_positions = is_depth && !drawn.is_masked && group.shader == nullptr &&
                                    (!group.is_posed() || group.model->file->weights.empty());
  const IndexRange& range = needs_only_positions ? level.depth : level.shaded;
  pass.use(program_of(group, drawn.is_masked, is_depth),
           variant_of(drawn, features, frame.quality, is_depth));
  pass.bind(drawn.descriptors);
  vkCmdSetFrontFace(pass.context, (group.flags & Batch::kMirrored) != 0
                                      ? VK_FRONT_FACE_CLOCKWISE
                                      : VK_FRONT_FACE_COUNTER_CLOCKWISE);
  if (!drawn.part->is_double_sided) vkCmdSetCullMode(pass.context, VK_CULL_MODE_BACK_BIT);
  VkBuffer model = group.model->buffer.handle();
  const std::array buffers{run.instances.buffer, model, model};
  const std::array<VkDeviceSize, 3> offsets{run.instances.offset, 0, group.model->bindings_offset};
  vkCmdBindVertexBuffers(pass.context, 0, group.is_posed() ? 3 : 2, buffers.data(), offsets.data());
  vkCmdBindIndexBuffer(pass.context, model, group.model->indices_offset, VK_INDEX_TYPE_UINT32);
  const std::size_t instances = run.instances.size / sizeof(DrawInstance);
  const auto draw_indices = [&](std::uint32_t first, std::uint32_t end) {
    if (first == end) return;
    vkCmdDrawIndexed(pass.context, end - first, instances, first, 0, 0);
    ++frame.draw_calls;
    frame.triangles += (end - first) / 3 * instances;
  };
  std::uint32_t first = range.first;
  if (instances == 1 && !group.moves_vertices()) {
    const auto& instance = *static_cast<const DrawInstance*>(run.instances.data);
    std::uint32_t next = first;
    for (const Cluster& cluster : range.clusters) {
      const std::uint32_t begin = std::exchange(next, next + cluster.index_count);
      if (!frustum.touches(instance.in_world(cluster.sphere)))
        draw_indices(std::exchange(first, next), begin);
    }
  }
  draw_indices(first, range.first + range.count);
}

void MeshRenderer::draw_runs(Frame& frame, gpu::RenderPass& pass, const Frustum& frustum,
                             std::span<const Run> runs, bool is_depth) {
  pass.bind(gpu::Descriptor::of(gpu::kInstanceData, set.instance_data));
  for (const Run& run : runs) {
    for (const MeshGroup::DrawnPart& drawn : set.groups[run.group].parts) {
      if (!drawn.is_blended) draw_part(frame, pass, frustum, run, drawn, is_depth);
    }
  }
}

void MeshRenderer::look(Frame& frame, const View& view) {
  frustum_ = Frustum::of(view);
  visible_ = set.cull(view, frustum_, frame.quality.mesh_error, 0);
  runs_ = opaque_runs(frame, visible_, view.is_perspective());
  frame.visible_meshes += visible_.size();
}

void MeshRenderer::draw_depth(Frame& frame, gpu::RenderPass& pass) {
  draw_runs(frame, pass, frustum_, runs_, true);
}

void MeshRenderer::draw_opaque(Frame& frame, gpu::RenderPass& pass) {
  draw_runs(frame, pass, frustum_, runs_, false);
}

void MeshRenderer::draw_shadows(Frame& frame, gpu::RenderPass& pass, const View& view,
                                const Frustum& casters) {
  pass.bind(view.descriptor(frame.context));
  const std::vector<VisibleMesh> meshes =
      set.cull(view, casters, frame.quality.mesh_error, Batch::kCastsShadow);
  draw_runs(frame, pass, casters, opaque_runs(frame, meshes, false), true);
}

void MeshRenderer::collect(Frame&, const View& view, std::vector<BlendedItem>& items) {
  blended_.clear();
  for (const VisibleMesh& mesh : visible_) {
    const MeshGroup& group = set.groups[mesh.group];
    if (!group.has_blended) continue;
    const DrawInstance& instance = *mesh.instance;
    for (const MeshGroup::DrawnPart& drawn : group.parts) {
      if (!drawn.is_blended) continue;
      items.push_back({this, static_cast<std::uint32_t>(blended_.size()), 0,
                       view.depth_of(instance.in_world({drawn.part->centre, 0})),
                       instance.in_world(group.sphere())});
      blended_.emplace_back(&mesh, &drawn);
    }
  }
}

void MeshRenderer::draw(Frame& frame, gpu::RenderPass& pass, std::span<const BlendedItem> items,
                        bool) {
  pass.bind(gpu::Descriptor::of(gpu::kInstanceData, set.instance_data));
  while (!items.empty()) {
    const auto& first = blended_[items[0].index];
    const auto other = std::ranges::find_if(items, [&](const BlendedItem& item) {
      const auto& [mesh, drawn] = blended_[item.index];
      return drawn != first.second || mesh->level != first.first->level;
    });
    const Run run{first.first->group, first.first->level,
                  frame.context.scratch((other - items.begin()) * sizeof(DrawInstance))};
    std::transform(items.begin(), other, static_cast<DrawInstance*>(run.instances.data),
                   [&](const BlendedItem& item) { return *blended_[item.index].first->instance; });
    draw_part(frame, pass, frustum_, run, *first.second, false);
    items = {other, items.end()};
  }
}
