// Triangles and their materials, in the host's memory.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <vector>

#include "gpu/pipelines.hpp"
#include "loading/picture.hpp"
#include "types.hpp"

struct Vertex {
  glm::vec3 position{0};
  float u = 0;
  glm::vec3 normal{0};
  float v = 0;
  glm::vec4 color{1};
};

/// As shaders/part.glsl describes it.
struct Surface {
  glm::vec4 color{1};
  glm::vec3 emissive{0};
  float cutoff = 0;
  float metallic = -1;
  float roughness = 1;
  float normal_scale = 0;
  float opaque = 1;
};

/// The triangles of one material.
struct Part {
  enum Role { kColor, kSurface, kNormal, kEmissive, kOcclusion, kRoles };
  struct Map {
    int picture = -1;
    gpu::Sampling sampling = {};
  };

  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  Surface surface = {};
  std::array<Map, kRoles> maps = {};
  bool is_double_sided = false;
  bool is_blended = false;
  bool is_unlit = false;
};

struct Model {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<Part> parts;
  std::vector<Picture> pictures;
};
