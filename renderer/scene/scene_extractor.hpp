// From the shared columns to a Scene.
#pragma once

#include "scene/mesh_extractor.hpp"

/// Remembers where entities were in the last tick that it saw. A new one shows one tick without.
class SceneExtractor {
 public:
  SceneExtractor(const Options& options, const ShaderTypes& shaders, std::uint32_t tick_rate)
      : options_(options), shaders_(shaders), tick_rate_(tick_rate), meshes_(shaders) {}

  /// With a `fraction` of 1, the picture shows the last tick itself.
  Scene extract(const SceneInputs& inputs, float fraction);
  /// For when the world is another, or a run has gone by with no extract().
  void forget();

  TileGrids tile_grids;

 private:
  /// What was extracted in one tick, but for meshes. The table leads from an entity's index to its
  /// position in the list, and is never cleared, so what it leads to may be another entity's.
  struct TickRecord {
    std::optional<std::uint64_t> tick;
    std::vector<std::pair<holm::Entity, Transform>> transforms;
    std::vector<std::uint32_t> positions;
  };

  void extract_others(const SceneInputs& inputs, Scene& scene);
  void extract_tiles(const SceneInputs& inputs, Scene& scene);
  template <class Component, class Keep>
  void extract_each(const SceneInputs& inputs, Drawn<const Component> query, Keep keep);

  const Options& options_;
  const ShaderTypes& shaders_;
  std::uint32_t tick_rate_;
  MeshExtractor meshes_;
  TickRecord last_;
  TickRecord earlier_;
};
