// The parameters of a run that extracts a scene.
#pragma once

#include <deps/transform.hpp>
#include <holm/holm.hpp>
#include <span>

#include "particles/particle_batch.hpp"
#include "types.hpp"

template <class... Terms>
using Drawn =
    holm::Query<const deps::transform::Transform, holm::Optional<const deps::transform::Global>,
                holm::Without<Hidden>, Terms...>;

using DrawnMeshes = Drawn<const Mesh, holm::Optional<const Material>, holm::Optional<const Posture>,
                          holm::Optional<const Morphs>, holm::Optional<const Geometry>>;

struct SceneInputs {
  holm::Context& ctx;
  DrawnMeshes meshes;
  Drawn<const Camera> cameras;
  Drawn<const Sun> suns;
  Drawn<const PointLight> point_lights;
  Drawn<const SpotLight> spot_lights;
  Drawn<const Sprite> sprites;
  Drawn<const Text> texts;
  DrawnParticles particles;
  Drawn<const TileLayer> tile_layers;
  holm::Query<const TileSet> tile_sets;
  holm::Query<const TileChunk> tile_chunks;
  Drawn<const Parallax> parallaxes;
  holm::Query<holm::With<Snap>> snapped;
  /// Those of ShaderTypes::add_terms(), and then perhaps those of MeshExtractor::add_terms().
  std::span<const holm::UntypedQuery> queries;
  holm::UntypedResources resources;
  const Environment& environment;
  std::uint32_t joined_as;
};
