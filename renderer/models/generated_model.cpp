#include "models/generated_model.hpp"

#include <algorithm>
#include <numeric>
#include <transform/pose.hpp>

#include "libs/gltf/limits.hpp"
#include "loading/picture.hpp"

namespace {

void check_geometry(const GeometryData& geometry) {
  const std::size_t count = geometry.positions.size();
  const auto require = [](bool holds, const std::string& cause) {
    if (!holds) throw std::runtime_error(cause);
  };
  const auto has = [&](std::size_t size, const char* what) {
    return "it has " + std::to_string(size) + " " + what;
  };
  for (const auto& [size, what] : {std::pair(geometry.normals.size(), "normals"),
                                   std::pair(geometry.coordinates.size(), "coordinates"),
                                   std::pair(geometry.colors.size(), "colors")}) {
    require(size == 0 || size == count,
            has(size, what) + " for " + std::to_string(count) + " positions");
  }
  const bool is_indexed = !geometry.indices.empty();
  const std::size_t corners = is_indexed ? geometry.indices.size() : count;
  require(std::max(corners / 3, count) <= holm::gltf::kMaxVertices,
          "it has more than 8,388,608 vertices or triangles");
  require(corners % 3 == 0,
          has(corners, is_indexed ? "indices" : "positions") + ", and a triangle takes three");
  if (!is_indexed) return;
  const std::uint32_t highest = std::ranges::max(geometry.indices);
  require(highest < count, has(count, "positions") + ", and the index " + std::to_string(highest));
}

}  // namespace

Model make_generated_model(const GeometryData& geometry) {
  check_geometry(geometry);
  Model model;
  for (std::size_t i = 0; i < geometry.positions.size(); ++i) {
    Vertex& vertex = model.vertices.emplace_back(Vertex{transform::vec(geometry.positions[i])});
    if (!std::isfinite(glm::dot(vertex.position, vertex.position))) {
      throw std::runtime_error("its position " + std::to_string(i) + " is not finite");
    }
    if (!geometry.normals.empty()) vertex.normal = transform::vec(geometry.normals[i]);
    if (!geometry.coordinates.empty()) {
      const auto [u, v] = geometry.coordinates[i];
      vertex.coordinates = {u, v, u, v};
    }
    if (!geometry.colors.empty()) {
      vertex.color = {linear_color(geometry.colors[i]), geometry.colors[i][3]};
    }
  }
  model.indices = geometry.indices;
  if (model.indices.empty()) {
    model.indices.resize(model.vertices.size());
    std::iota(model.indices.begin(), model.indices.end(), 0);
  }
  if (model.indices.empty()) return model;
  if (geometry.normals.empty()) model.add_flat_normals(0, 0);
  Part& part = model.parts.emplace_back();
  part.set_triangles(0, model.indices.size());
  part.is_blended =
      std::ranges::any_of(geometry.colors, [](const Rgba& each) { return each[3] < 1; });
  part.surface.opaque = part.is_blended ? 0 : 1;
  model.measure();
  return model;
}
