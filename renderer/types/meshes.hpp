// Shapes, models and their surfaces.
#pragma once

#include "types/colors.hpp"

enum class Shape : std::uint8_t { cube, sphere, cylinder, cone, capsule, plane, torus, triangle };
HOLM_ENUM(Shape, cube, sphere, cylinder, cone, capsule, plane, torus, triangle);

struct Mesh {
  Shape shape = Shape::cube;
  bool casts_shadow = true;
  holm::String model = {};  ///< A glTF file, in place of the shape.
  holm::String node = {};   ///< Only this node's mesh, in the node's own space.
};
HOLM_COMPONENT(Mesh, shape, casts_shadow, model, node);
HOLM_ATTRIBUTE(Mesh, "replicated");

struct Material {
  Rgba color = {1, 1, 1, 1};
  float metallic = 0;
  float roughness = 0.7F;
  float emission = 0;
  float tiling = 1;
  holm::String texture = {};
  bool unlit = false;
};
HOLM_COMPONENT(Material, color, metallic, roughness, emission, tiling, texture, unlit);
HOLM_ATTRIBUTE(Material, "replicated");

/// Triangles, in place of the shape of the entity's Mesh. Each list but the first may be empty.
struct Geometry {
  holm::List<std::array<float, 3>> positions = {};
  holm::List<std::array<float, 3>> normals = {};
  holm::List<std::array<float, 2>> coordinates = {};
  holm::List<Rgba> colors = {};
  holm::List<std::uint32_t> indices = {};
};
HOLM_COMPONENT(Geometry, positions, normals, coordinates, colors, indices);
HOLM_ATTRIBUTE(Geometry, "replicated");

struct Morph {
  holm::String name = {};
  float weight = 0;
};
HOLM_STRUCT(Morph, name, weight);

/// Weights for a model's morph targets, in place of those of the file and its clips.
struct Morphs {
  holm::List<Morph> weights = {};
};
HOLM_COMPONENT(Morphs, weights);
HOLM_ATTRIBUTE(Morphs, "replicated");

/// A holm::gltf::Track at the end of the last tick, and how that tick changed it.
struct PoseTrack {
  float time = 0;
  float time_step = 0;
  float weight = 0;
  float weight_step = 0;
  std::int16_t clip = -1;
  std::int16_t mask = -1;
  std::uint8_t layer = 0;
  bool loops = false;
};
HOLM_STRUCT(PoseTrack, time, time_step, weight, weight_step, clip, mask, layer, loops);

/// The clips that pose the entity's model. The package animation writes it.
struct Posture {
  std::array<PoseTrack, 8> tracks = {};
  std::uint8_t count = 0;
  std::int16_t root = -1;  ///< As for holm::gltf::Pose::evaluate().
};
HOLM_COMPONENT(Posture, tracks, count, root);
