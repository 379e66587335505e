#pragma once

#include "geometry.hpp"

struct ModelTriangles {
  std::vector<Triangle> triangles;
  std::uint64_t digest = 0;
};

/// As its files are now. One that is unusable is reported, and has none.
const ModelTriangles& model_triangles(const std::string& name, const std::string& node);
