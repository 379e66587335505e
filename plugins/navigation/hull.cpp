#include "hull.hpp"

#include <algorithm>
#include <set>

namespace {

/// Counter-clockwise, from outside.
using Face = std::array<std::size_t, 3>;

double height_over(std::span<const glm::vec3> points, const Face& face, glm::dvec3 point) {
  const glm::dvec3 a = points[face[0]];
  return glm::dot(glm::cross(glm::dvec3(points[face[1]]) - a, glm::dvec3(points[face[2]]) - a),
                  point - a);
}

}  // namespace

std::vector<Triangle> convex_hull(std::span<const glm::vec3> points) {
  if (points.size() < 4) return {};
  const auto furthest = [&](const auto& measure) -> std::size_t {
    return std::ranges::max_element(points, {}, measure) - points.begin();
  };
  const glm::vec3 first = points[0];
  std::size_t b = furthest([&](glm::vec3 p) { return glm::distance(p, first); });
  std::size_t c =
      furthest([&](glm::vec3 p) { return glm::length(glm::cross(p - first, points[b] - first)); });
  const std::size_t d =
      furthest([&](glm::vec3 p) { return std::abs(height_over(points, {0, b, c}, p)); });
  const double height = height_over(points, {0, b, c}, points[d]);
  if (height == 0) return {};
  if (height > 0) std::swap(b, c);
  const double tolerance = std::abs(height) * 1e-9;

  // Each point replaces the faces that it sees by a fan from their rim.
  std::vector<Face> faces{{0, b, c}, {b, 0, d}, {c, b, d}, {0, c, d}};
  for (std::size_t i = 0; i < points.size() && faces.size() <= 2 * points.size(); ++i) {
    std::set<std::pair<std::size_t, std::size_t>> edges;
    std::erase_if(faces, [&](const Face& face) {
      if (height_over(points, face, points[i]) <= tolerance) return false;
      edges.insert({{face[0], face[1]}, {face[1], face[2]}, {face[2], face[0]}});
      return true;
    });
    for (const auto& [from, to] : edges) {
      if (!edges.contains({to, from})) faces.push_back({from, to, i});
    }
  }
  std::vector<Triangle> triangles;
  triangles.reserve(faces.size());
  for (const Face& face : faces) {
    triangles.push_back({points[face[0]], points[face[1]], points[face[2]]});
  }
  return triangles;
}
