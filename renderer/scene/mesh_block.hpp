// The meshes of a scene, in blocks that never change. So scenes share those that stand still.
#pragma once

#include <deps/transform.hpp>
#include <memory>
#include <string>
#include <vector>

#include "types/meshes.hpp"
#include "user_shaders/shader_type.hpp"

/// A copy of a Geometry.
struct GeometryData {
  std::vector<std::array<float, 3>> positions;
  std::vector<std::array<float, 3>> normals;
  std::vector<std::array<float, 2>> coordinates;
  std::vector<Rgba> colors;
  std::vector<std::uint32_t> indices;
  std::size_t hash = 0;
};

/// What meshes must have in common to be drawn by one call.
struct Batch {
  enum Flag : std::uint8_t {
    kCastsShadow = 1,
    kUnlit = 2,
    kBlended = 4,
    kMirrored = 8,
    kPosed = 16,
  };

  Shape shape = Shape::cube;
  std::uint8_t flags = 0;
  std::string model = {};
  std::string node = {};
  std::string texture = {};
  std::shared_ptr<const GeometryData> geometry = {};
  const ShaderType* shader = nullptr;
  std::vector<std::string> shader_images = {};
};

struct MeshRecord {
  deps::transform::Transform from;  ///< Where it was before the block's tick.
  deps::transform::Transform to;
  Rgba color;
  float metallic, roughness, emission, tiling;
  std::uint32_t batch;  ///< Among the block's.
};

/// Consecutive rows of one chunk. Each list after `batches` is empty, or has a part for each row.
struct MeshBlock {
  static constexpr std::size_t kMaxRows = 512;

  std::uint64_t tick = 0;
  bool has_moved = false;  ///< Whether any `from` differs from its `to`.
  std::vector<holm::Entity> entities;
  std::vector<MeshRecord> records;
  std::vector<Batch> batches;
  std::vector<Posture> postures;
  std::vector<std::vector<std::pair<std::string, float>>> morphs;
  std::vector<ShaderSlot> parameters;
};
