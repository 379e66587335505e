// The models of entities: their nodes and clips, with no meshes.
#pragma once

#include <deps/renderer.hpp>
#include <deps/transform.hpp>

#include "asset_cache.hpp"
#include "libs/gltf/pose.hpp"
#include "name_index.hpp"

namespace gltf = holm::gltf;
using deps::renderer::Posture;
using deps::transform::Transform;

struct Rig {
  Rig(const assets::File& file, std::vector<std::string>& dependencies);

  /// Sets `pose` to that at the end of the tick or, with no posture, to that at rest.
  void evaluate(const Posture* posture, gltf::Pose& pose) const;

  gltf::Model model;
  NameIndex clips;
  NameIndex nodes;
  int first_moving_node = gltf::kNone;  ///< The first whose position a clip changes.
};

AssetCache<Rig>& rigs();

using Meshes = holm::Query<const deps::renderer::Mesh>;
using Prefabs = holm::Query<const deps::transform::Model>;

/// That of the prefab whose root the entity is, or else that of its mesh. It may be null.
const Rig* rig_of(holm::Entity entity, Meshes meshes, Prefabs prefabs);
/// The name of its file, or nothing.
std::string_view model_of(holm::Entity entity, Meshes meshes, Prefabs prefabs);
