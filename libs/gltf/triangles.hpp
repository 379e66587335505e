// A model's triangles at rest, as they are drawn. The functions have C linkage, for Rust.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

struct HolmGltfFile;

/// Valid until the next call with its file.
struct HolmGltfTriangles {
  const char* error;  ///< The cause if there are none, and otherwise null.
  const float* vertices;
  std::size_t vertex_count;
  const std::uint32_t* indices;
  std::size_t triangle_count;
};

/// Never null. If the file is unusable, holm_gltf_triangles() gives the cause.
HolmGltfFile* holm_gltf_open(const char* path);
void holm_gltf_close(HolmGltfFile* file);

/// A further file that it names, from its folder. Null past the last.
const char* holm_gltf_dependency(const HolmGltfFile* file, std::size_t index);

/// Of one node's mesh in the node's space or, with an empty name, of all in the model's space.
/// A skinned mesh is always in the model's.
HolmGltfTriangles holm_gltf_triangles(HolmGltfFile* file, const char* node, std::size_t node_size);
}
