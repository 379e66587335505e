// From the columns of meshes to blocks, of which it makes anew only those that have changed.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "scene/scene.hpp"
#include "scene/scene_inputs.hpp"

class MeshExtractor {
 public:
  static constexpr std::uint32_t kMaxMeshes = 1U << 20U;

  explicit MeshExtractor(const ShaderTypes& shaders) : shaders_(shaders) {}

  /// The queries that tell what has changed. Without them, extract() copies everything.
  static void add_terms(const ShaderTypes& shaders, holm::SystemOptions& options);

  /// With those queries, it must be called in every run, or else forget() must.
  void extract(const SceneInputs& inputs, Scene& scene);
  void forget() { *this = MeshExtractor(shaders_); }

 private:
  struct Rows;
  /// A block's place is known by the address of its first entity.
  struct Slot {
    std::shared_ptr<const MeshBlock> block;
    std::uint64_t fingerprint = 0;
    bool is_stale = true;
    bool is_used = false;
  };

  void mark_changes(const SceneInputs& inputs);
  std::uint32_t slot_for(const holm::Entity* first);
  /// Null if the entity is new.
  [[nodiscard]] std::pair<const MeshBlock*, std::size_t> earlier(holm::Entity entity) const;
  [[nodiscard]] std::shared_ptr<const GeometryData> geometry_of(holm::Entity entity,
                                                                const Geometry& geometry) const;
  std::shared_ptr<const MeshBlock> make_block(const Rows& rows, std::uint32_t slot,
                                              std::uint64_t tick);

  std::reference_wrapper<const ShaderTypes> shaders_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_slots_;
  std::unordered_map<const holm::Entity*, std::uint32_t> slots_by_address_;
  /// From an entity's index to its slot and row. It is never cleared, so that may be another's.
  std::vector<std::uint32_t> positions_;
  std::unordered_set<holm::Entity> changed_geometry_;
  std::uint32_t runs_ = 0;
};
