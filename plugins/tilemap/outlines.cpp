#include "outlines.hpp"

#include <algorithm>
#include <numbers>

namespace {

using Polygon = std::vector<glm::dvec2>;

constexpr int kEllipseCorners = 16;
constexpr double kLineWidth = 1;
constexpr double kNegligible = 1e-6;

/// Twice the area of the triangle, with the sign of its direction.
double turn_of(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double area_of(const Polygon& polygon) {
  double area = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    area += turn_of(polygon[0], polygon[i - 1], polygon[i]) / 2;
  }
  return area;
}

Polygon corner_at(const Polygon& polygon, std::size_t i) {
  const std::size_t count = polygon.size();
  return {polygon[(i + count - 1) % count], polygon[i], polygon[(i + 1) % count]};
}

bool is_convex(const Polygon& polygon) {
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    if (area_of(corner_at(polygon, i)) < -kNegligible) return false;
  }
  return true;
}

bool is_ear(const Polygon& polygon, const Polygon& corner) {
  return area_of(corner) > -kNegligible && std::ranges::none_of(polygon, [&](glm::dvec2 point) {
           return turn_of(corner[0], corner[1], point) > 0 &&
                  turn_of(corner[1], corner[2], point) > 0 &&
                  turn_of(corner[2], corner[0], point) >= 0;
         });
}

/// Cuts off triangles until the rest is convex. One that crosses itself ends as its hull.
std::vector<Outline> convex_pieces(Polygon polygon) {
  if (area_of(polygon) < 0) std::ranges::reverse(polygon);
  std::vector<Outline> pieces;
  for (std::size_t i = 0, misses = 0; misses < polygon.size(); i = (i + 1) % polygon.size()) {
    if (misses == 0 && is_convex(polygon)) break;
    const Polygon corner = corner_at(polygon, i);
    ++misses;
    if (!is_ear(polygon, corner)) continue;
    pieces.push_back({corner});
    polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(i));
    misses = 0;
  }
  pieces.push_back({polygon});
  return pieces;
}

std::vector<Outline> segments(const Polygon& line) {
  std::vector<Outline> pieces;
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (line[i] == line[i - 1]) continue;
    const glm::dvec2 along = glm::normalize(line[i] - line[i - 1]);
    // Below the line, so that what stands on it is on the line itself.
    const glm::dvec2 below = glm::dvec2(-along.y, along.x) * std::copysign(kLineWidth, along.x);
    pieces.push_back({{line[i - 1], line[i], line[i] + below, line[i - 1] + below}});
  }
  return pieces;
}

Polygon ellipse(glm::dvec2 size) {
  Polygon points;
  for (int i = 0; i < kEllipseCorners; ++i) {
    const double angle = 2 * std::numbers::pi * i / kEllipseCorners;
    points.push_back((glm::dvec2(std::cos(angle), std::sin(angle)) + 1.0) * size / 2.0);
  }
  return points;
}

}  // namespace

std::pair<glm::dvec2, glm::dvec2> Outline::bounds() const {
  std::pair box(points.front(), points.front());
  for (const glm::dvec2 point : points)
    box = {glm::min(box.first, point), glm::max(box.second, point)};
  return box;
}

bool Outline::is_box() const {
  const auto [least, most] = bounds();
  return std::abs(area_of(points)) > (most.x - least.x) * (most.y - least.y) * (1 - kNegligible);
}

void Outline::transform(const glm::dmat2& axes, glm::dvec2 shift) {
  for (glm::dvec2& point : points) point = axes * point + shift;
  is_circle &= std::abs(glm::length(axes[0]) - glm::length(axes[1])) < kNegligible &&
               std::abs(glm::dot(axes[0], axes[1])) < kNegligible;
}

glm::dmat2 turning(double degrees) {
  const double angle = glm::radians(degrees);
  return {std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle)};
}

std::vector<Outline> outlines_of(const tiled::Object& object, const glm::dmat2& axes) {
  using Shape = tiled::Object::Shape;
  const glm::dvec2 size = tiles::vec(object.size);
  Polygon points;
  for (const tiled::Point& point : object.points) points.push_back(axes * tiles::vec(point));

  std::vector<Outline> pieces;
  if (object.shape == Shape::kPolyline) {
    pieces = segments(points);
  } else if (object.shape == Shape::kPolygon) {
    pieces = convex_pieces(std::move(points));
  } else if (object.shape == Shape::kEllipse) {
    pieces.emplace_back(Outline{ellipse(size), size.x == size.y}).transform(axes, {0, 0});
  } else {
    pieces.emplace_back(Outline{{{0, 0}, {size.x, 0}, size, {0, size.y}}}).transform(axes, {0, 0});
  }
  std::erase_if(pieces,
                [](const Outline& each) { return std::abs(area_of(each.points)) < kNegligible; });
  return pieces;
}
