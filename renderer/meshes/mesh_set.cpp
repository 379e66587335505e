#include "meshes/mesh_set.hpp"

#include <algorithm>
#include <cstring>

#include "models/bounds.hpp"
#include "models/skinning.hpp"

namespace {

/// The depth of the nearest of its clusters that is in sight, where that is much more than its own.
float nearest_depth(const View& view, const Frustum& frustum, const LoadedModel& model,
                    const DrawInstance& instance, glm::vec4 sphere) {
  const float of_whole = view.depth_of(sphere) - sphere.w;
  if (of_whole > sphere.w) return of_whole;
  float nearest = INFINITY;
  for (const Part& part : model.parts) {
    const std::vector<Cluster>& clusters = part.levels[0].shaded.clusters;
    if (clusters.empty()) return of_whole;
    for (const Cluster& cluster : clusters) {
      const glm::vec4 each = instance.in_world(cluster.sphere);
      if (frustum.touches(each)) nearest = std::min(nearest, view.depth_of(each) - each.w);
    }
  }
  return nearest;
}

}  // namespace

void MeshSet::place(PlacedBlock& placed, const Scene& scene) {
  const std::vector<MeshRecord>& records = placed.block->records;
  placed.instances.resize(records.size());
  placed.spheres.resize(records.size());
  Bounds bounds;
  for (std::size_t row = 0; row < records.size(); ++row) {
    const MeshRecord& record = records[row];
    const auto [position, rotation, scale] = placed.is_interpolated
                                                 ? interpolate_pose(record.from, record.to, scene)
                                                 : transform::Pose::of(record.to);
    const glm::vec4 color =
        row > 0 && record.color == records[row - 1].color
            ? placed.instances[row - 1].color
            : glm::vec4(linear_color(record.color), std::clamp(record.color[3], 0.0F, 1.0F));
    placed.instances[row] = {{position, record.tiling},
                             {rotation.x, rotation.y, rotation.z, rotation.w},
                             {scale, record.emission},
                             color,
                             {record.metallic, record.roughness}};
    glm::vec4& sphere = placed.spheres[row];
    sphere = placed.instances[row].in_world(placed.group_spheres[record.batch]);
    if (std::isfinite(glm::dot(sphere, sphere))) {
      bounds.add(sphere, sphere.w);
    } else {
      sphere = glm::vec4(NAN);
    }
  }
  placed.sphere = bounds.sphere();
}

void MeshSet::prepare(Frame& frame) {
  const Scene& scene = frame.scene;
  models.begin_picture();
  groups = {};
  std::unordered_map<const MeshBlock*, PlacedBlock> earlier;
  for (PlacedBlock& each : blocks_) earlier.emplace(each.block.get(), std::move(each));
  blocks_.clear();
  std::size_t slots = 1;
  std::vector<glm::vec4> group_spheres;
  for (const std::shared_ptr<const MeshBlock>& block : scene.meshes) {
    PlacedBlock& placed = blocks_.emplace_back(std::move(earlier[block.get()]));
    placed.block = block;
    placed.groups.clear();
    group_spheres.clear();
    for (const Batch& batch : block->batches) {
      placed.groups.push_back(groups.find(frame, models, batch));
      group_spheres.push_back(groups[placed.groups.back()].sphere());
    }
    const bool is_current = block->tick == scene.tick;
    const bool interpolates = block->has_moved && is_current && scene.blend < 1;
    placed.lag = is_current ? 1 - scene.fraction : 0;
    if (std::exchange(placed.is_interpolated, interpolates) || interpolates ||
        group_spheres != placed.group_spheres) {
      placed.group_spheres = group_spheres;
      place(placed, scene);
    }
    if ((block->batches[0].flags & Batch::kPosed) == 0 && block->parameters.empty()) continue;
    slots += block->parameters.size();
    for (std::size_t row = 0; row < block->records.size(); ++row) {
      slots += groups[placed.groups[block->records[row].batch]].model->pose_size();
      placed.instances[row].pose = kNotWritten;
    }
  }
  constexpr std::size_t kMaxBytes = std::size_t{1} << 27U;
  instance_data = frame.context.scratch(std::min(slots * sizeof(glm::vec4), kMaxBytes));
  used_slots_ = 1;
}

bool MeshSet::write_data(const PlacedBlock& placed, std::size_t row, DrawInstance& instance) {
  const MeshBlock& block = *placed.block;
  const LoadedModel& model = *groups[placed.groups[block.records[row].batch]].model;
  const std::size_t parameters = block.parameters.size() / block.records.size();
  const std::size_t end = used_slots_ + model.pose_size() + parameters;
  if (end * sizeof(glm::vec4) > instance_data.size) {
    static bool has_reported = false;
    if (!std::exchange(has_reported, true)) {
      std::puts(
          "the poses and shader parameters in sight take over 128 MiB; the rest are not drawn");
    }
    return false;
  }
  auto* const slots = static_cast<glm::vec4*>(instance_data.data);
  instance.pose = used_slots_;
  instance.parameters = end - parameters;
  used_slots_ = end;
  if (model.pose_size() > 0) {
    evaluate_row(*model.file, block, row, placed.lag, pose_);
    write_pose(model.joints, pose_, slots + instance.pose);
  }
  for (std::size_t i = 0; i < parameters; ++i) {
    const auto [x, y, z, w] = block.parameters[row * parameters + i];
    slots[instance.parameters + i] = {x, y, z, w};
  }
  return true;
}

std::vector<VisibleMesh> MeshSet::cull(const View& view, const Frustum& frustum, float error,
                                       std::uint8_t flags) {
  std::vector<VisibleMesh> visible;
  const float error_at_1 = error * 2 * view.half_size_at(1).y / view.pixels.y;
  for (PlacedBlock& placed : blocks_) {
    if (!frustum.touches(placed.sphere)) continue;
    for (std::size_t row = 0; row < placed.spheres.size(); ++row) {
      const glm::vec4 sphere = placed.spheres[row];
      if (!frustum.touches(sphere)) continue;
      const std::uint32_t index = placed.groups[placed.block->records[row].batch];
      const MeshGroup& group = groups[index];
      if ((group.flags & flags) != flags) continue;
      DrawInstance& instance = placed.instances[row];
      const bool has_data = group.is_posed() || !placed.block->parameters.empty();
      if (has_data && instance.pose == kNotWritten && !write_data(placed, row, instance)) continue;

      const float distance =
          view.is_perspective() ? nearest_depth(view, frustum, *group.model, instance, sphere) : 1;
      const float allowed = error_at_1 * distance / instance.largest_scale();
      const std::vector<float>& errors = group.model->level_errors;
      std::uint32_t level = group.moves_vertices() ? 0 : errors.size() - 1;
      while (level > 0 && errors[level] > allowed) --level;
      visible.push_back({&instance, index, level, view.depth_of(sphere), sphere.w});
    }
  }
  return visible;
}
