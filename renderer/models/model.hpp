// Triangles and their materials, in the host's memory.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <vector>

#include "gpu/pipelines.hpp"

struct Vertex {
  glm::vec3 position{0};
  glm::vec3 normal{0};
  glm::vec4 coordinates{0};  ///< Two sets.
  glm::vec4 color{1};
};

/// What poses a vertex.
struct VertexBinding {
  glm::uvec4 joints{0};  ///< The strongest first.
  glm::vec4 weights{1, 0, 0, 0};
  std::uint32_t first_offset = 0;  ///< Each target has one for the position and one for the normal.
  std::uint32_t targets = 0;
  std::uint32_t first_weight = 0;  ///< Among the slots of a pose.
};

/// As shaders/part.glsl describes it.
struct Surface {
  using MapRows = std::array<glm::vec4, 3>;
  static constexpr MapRows kPlain{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 0}}};

  glm::vec4 color{1};
  glm::vec3 emissive{0};
  float cutoff = 0;
  float metallic = -1;
  float roughness = 1;
  float normal_scale = 0;
  float occlusion_strength = 1;
  float opaque = 1;
  float premultiplied = 0;
  glm::vec2 padding{0};
  std::array<MapRows, 5> map_rows{kPlain, kPlain, kPlain, kPlain, kPlain};
};

/// Consecutive triangles that are near each other.
struct Cluster {
  glm::vec4 sphere;
  std::uint32_t index_count;
};

struct IndexRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::vector<Cluster> clusters = {};  ///< None, or all of it in order.
};

/// The triangles of one material, whose vertices are consecutive.
struct Part {
  enum Role { kColor, kSurface, kNormal, kEmissive, kOcclusion, kRoles };
  struct Map {
    int image = -1;
    gpu::Sampling sampling = {};
  };
  struct Level {
    IndexRange shaded;
    IndexRange depth;  ///< With the fewest vertices that have the same positions.
  };

  std::vector<Level> levels;  ///< From the finest.
  glm::vec3 centre{0};
  Surface surface = {};
  std::array<Map, kRoles> maps = {};
  bool is_double_sided = false;
  bool is_blended = false;
  bool is_unlit = false;

  /// Of all the indices from `first` to `end`.
  void set_triangles(std::size_t first, std::size_t end) {
    const IndexRange range{static_cast<std::uint32_t>(first),
                           static_cast<std::uint32_t>(end - first)};
    levels = {{range, range}};
  }
};

/// A vertex goes from its own space to the model's by `inverse_bind`, and then by the node.
struct Joint {
  int node = -1;  ///< With none, it stays as it is.
  glm::mat4 inverse_bind{1};
};

struct Model {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<Part> parts;
  std::vector<float> level_errors = {0};  ///< How far each level strays from the finest.
  glm::vec4 sphere{0};                    ///< The centre and radius of its bounds.

  /// These are empty unless it can be posed.
  std::vector<VertexBinding> bindings;
  std::vector<glm::vec4> morph_offsets;
  std::vector<Joint> joints;

  /// Sets the sphere and the parts' centres.
  void measure();
  /// Gives each triangle from `first_index` on vertices of its own, which face as it does. They
  /// replace those from `first_vertex` on.
  void add_flat_normals(std::size_t first_vertex, std::size_t first_index);
};
