// Where each mesh of a picture is. It keeps that from one picture to the next for blocks that
// stand still.
#pragma once

#include <unordered_map>

#include "frame/view.hpp"
#include "libs/gltf/pose.hpp"
#include "meshes/frustum.hpp"
#include "meshes/mesh_group.hpp"

/// As shaders/mesh.vert takes it.
struct DrawInstance {
  glm::vec4 origin_tiling;
  glm::vec4 rotation;
  glm::vec4 scale_emission;
  glm::vec4 color;
  glm::vec2 metallic_roughness;
  /// Places in the instance data.
  std::uint32_t pose = 0;
  std::uint32_t parameters = 0;

  [[nodiscard]] float largest_scale() const {
    const glm::vec3 size = glm::abs(glm::vec3(scale_emission));
    return std::max({size.x, size.y, size.z});
  }
  /// Where a sphere of its model is.
  [[nodiscard]] glm::vec4 in_world(glm::vec4 sphere) const {
    const glm::quat turn(rotation.w, glm::vec3(rotation));
    return {glm::vec3(origin_tiling) + turn * glm::vec3(scale_emission * sphere),
            sphere.w * largest_scale()};
  }
};

struct VisibleMesh {
  const DrawInstance* instance;
  std::uint32_t group;
  std::uint32_t level;
  float depth;
  float radius;
};

class MeshSet {
 public:
  MeshSet(gpu::CommandContext& context, int halvings) : models(context, halvings) {}

  /// Loads what the scene's meshes need, and places them.
  void prepare(Frame& frame);
  /// Those in the frustum whose batches have all of `flags`, each at the simplest level that strays
  /// no more than `error` pixels of the view. It poses them.
  std::vector<VisibleMesh> cull(const View& view, const Frustum& frustum, float error,
                                std::uint8_t flags);

  ModelCache models;
  MeshGroups groups;
  /// Poses and shader parameters.
  gpu::CommandContext::Slice instance_data{};

 private:
  struct PlacedBlock {
    std::shared_ptr<const MeshBlock> block;
    std::vector<std::uint32_t> groups;  ///< For each batch.
    std::vector<glm::vec4> group_spheres;
    std::vector<DrawInstance> instances;
    std::vector<glm::vec4> spheres;
    glm::vec4 sphere{0};
    bool is_interpolated = false;
    float lag = 0;  ///< Of its poses, in ticks.
  };
  /// Of an instance in this picture. No data is at that place.
  static constexpr std::uint32_t kNotWritten = 0;

  static void place(PlacedBlock& placed, const Scene& scene);
  /// False if there is no room.
  bool write_data(const PlacedBlock& placed, std::size_t row, DrawInstance& instance);

  std::vector<PlacedBlock> blocks_;
  std::size_t used_slots_ = 0;
  holm::gltf::Pose pose_;
};
