// Meshes that are drawn together, with all that their calls need on the device.
#pragma once

#include <deque>
#include <map>

#include "frame/frame.hpp"
#include "models/model_cache.hpp"

struct MeshGroup {
  struct DrawnPart {
    const Part* part;
    std::uint32_t maps = 0;  ///< 0 for none, 1 for the colour's, and 2 for all.
    bool is_masked = false;
    bool is_blended = false;
    bool is_unlit = false;
    std::vector<gpu::Descriptor> descriptors = {};
  };

  const LoadedModel* model;
  const GameShader* shader;  ///< It may be null.
  std::uint8_t flags;
  std::vector<DrawnPart> parts = {};
  bool has_opaque = false;
  bool has_blended = false;

  [[nodiscard]] bool is_posed() const { return !model->joints.empty(); }
  [[nodiscard]] bool moves_vertices() const { return shader != nullptr && shader->moves_vertices; }
  [[nodiscard]] glm::vec4 sphere() const {
    return model->sphere * glm::vec4(1, 1, 1, moves_vertices() ? 2 : 1);
  }
};

/// Those of one picture.
class MeshGroups {
 public:
  /// It loads what the batch names.
  std::uint32_t find(Frame& frame, ModelCache& models, const Batch& batch);
  const MeshGroup& operator[](std::uint32_t index) const { return groups_[index]; }
  [[nodiscard]] std::size_t size() const { return groups_.size(); }

 private:
  using Key = std::tuple<const LoadedModel*, std::uint8_t, std::string, const ShaderType*,
                         std::vector<std::string>>;

  std::vector<MeshGroup> groups_;
  std::map<Key, std::uint32_t, std::less<>> indices_;
};
