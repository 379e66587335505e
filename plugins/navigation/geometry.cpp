#include "geometry.hpp"

#include <algorithm>
#include <numbers>

#include "hull.hpp"
#include "models.hpp"

namespace {

using deps::physics::Shape;
using Points = std::vector<glm::vec3>;

constexpr float kPi = std::numbers::pi_v<float>;

bool has_model(const Collider& collider) {
  return !collider.model.empty() &&
         (collider.shape == Shape::mesh || collider.shape == Shape::hull);
}

const ModelTriangles& model_of(const Collider& collider) {
  return model_triangles(collider.model.str(), collider.node.str());
}

void add_ring(Points& points, float radius, float y) {
  constexpr int kSides = 16;
  for (int i = 0; i < kSides; ++i) {
    const float angle = 2 * kPi * static_cast<float>(i) / kSides;
    points.emplace_back(radius * std::cos(angle), y, radius * std::sin(angle));
  }
}

/// `half` is the distance of each end's centre from the middle.
Points capsule_points(float radius, float half) {
  Points points{{0, half + radius, 0}, {0, -half - radius, 0}};
  for (const float angle : {0.0F, kPi / 6, kPi / 3}) {
    const float y = half + radius * std::sin(angle);
    add_ring(points, radius * std::cos(angle), y);
    add_ring(points, radius * std::cos(angle), -y);
  }
  return points;
}

/// The sizes follow those of plugins/physics/src/geometry/shapes.rs.
Points convex_points(const Collider& collider, glm::vec3 signed_size) {
  const glm::vec3 size = glm::max(glm::abs(signed_size), 1e-3F);
  const float radius = std::max(size.x, size.z) / 2;
  Points points;
  switch (collider.shape) {
    case Shape::sphere:
      return capsule_points(std::max(radius, size.y / 2), 0);
    case Shape::capsule:
      return capsule_points(radius, std::max(size.y - radius, 0.0F));
    case Shape::cylinder:
      add_ring(points, radius, size.y / 2);
      add_ring(points, radius, -size.y / 2);
      return points;
    case Shape::cone:
      add_ring(points, radius, -signed_size.y / 2);
      points.emplace_back(0, signed_size.y / 2, 0);
      return points;
    case Shape::hull:
      if (has_model(collider)) {
        for (const Triangle& triangle : model_of(collider).triangles) {
          for (const glm::vec3& corner : triangle) points.push_back(corner * signed_size);
        }
      } else {
        for (const Triple& point : collider.points) {
          points.push_back(transform::vec(point) * signed_size);
        }
      }
      return points;
    default:
      for (int i = 0; i < 8; ++i)
        points.push_back((glm::vec3(i & 1, i >> 1 & 1, i >> 2) - 0.5F) * size);
      return points;
  }
}

std::vector<Triangle> height_field(const Collider& collider) {
  const std::span<const float> heights = collider.heights.view();
  const std::size_t columns = collider.columns != 0
                                  ? collider.columns
                                  : static_cast<std::size_t>(std::sqrt(heights.size()));
  if (columns < 2 || heights.size() < 2 * columns || heights.size() % columns != 0) return {};
  const std::size_t rows = heights.size() / columns;
  const auto at = [&](std::size_t row, std::size_t column) {
    return glm::vec3(column, heights[row * columns + column], row) /
               glm::vec3(columns - 1, 1, rows - 1) -
           glm::vec3(0.5F, 0, 0.5F);
  };
  std::vector<Triangle> triangles;
  for (std::size_t row = 0; row + 1 < rows; ++row) {
    for (std::size_t column = 0; column + 1 < columns; ++column) {
      triangles.push_back({at(row, column), at(row + 1, column), at(row, column + 1)});
      triangles.push_back({at(row + 1, column), at(row + 1, column + 1), at(row, column + 1)});
    }
  }
  return triangles;
}

}  // namespace

void Solid::add_to(Digest& digest) const {
  digest.add(pose, collider.shape, collider.size, collider.offset, collider.columns);
  digest.add_all(collider.points.view()).add_all(collider.heights.view());
  if (has_model(collider)) digest.add(model_of(collider).digest);
}

std::vector<Triangle> Solid::triangles() const {
  const glm::vec3 size = transform::vec(collider.size) * pose.scale;
  std::vector<Triangle> triangles;
  glm::vec3 scale = size;
  if (collider.shape == Shape::height_field) {
    triangles = height_field(collider);
  } else if (collider.shape != Shape::mesh) {
    const Points points = convex_points(collider, size);
    if (std::ranges::all_of(points, is_usable)) triangles = convex_hull(points);
    scale = glm::vec3(1);
  } else if (has_model(collider)) {
    triangles = model_of(collider).triangles;
  }
  const glm::vec3 offset = transform::vec(collider.offset) * pose.scale;
  for (Triangle& triangle : triangles) {
    for (glm::vec3& corner : triangle) {
      corner = pose.position + pose.rotation * (corner * scale + offset);
      if (!is_usable(corner)) return {};
    }
  }
  return triangles;
}
