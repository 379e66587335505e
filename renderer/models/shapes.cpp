#include "models/shapes.hpp"

#include <numbers>

namespace {

constexpr float kPi = std::numbers::pi_v<float>;

void add_square(Model& model, glm::vec3 centre, glm::vec3 normal, glm::vec3 up) {
  const glm::vec3 right = glm::cross(up, normal);
  const auto first = static_cast<std::uint32_t>(model.vertices.size());
  for (const glm::vec2 uv : {glm::vec2(0, 0), glm::vec2(0, 1), glm::vec2(1, 1), glm::vec2(1, 0)}) {
    model.vertices.push_back(
        {centre + right * (uv.x - 0.5F) + up * (0.5F - uv.y), normal, {uv, uv}});
  }
  for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) model.indices.push_back(first + corner);
}

/// A point of an outline and the normal there, each as a distance from the axis and a height.
struct Ring {
  glm::vec2 point;
  glm::vec2 normal;
};

/// Turns an outline, which goes downwards on the outside, about the Y axis.
void add_lathed(Model& model, const std::vector<Ring>& outline) {
  constexpr std::uint32_t kSides = 24;
  for (std::size_t row = 0; row < outline.size(); ++row) {
    const auto [point, normal] = outline[row];
    for (std::uint32_t side = 0; side <= kSides; ++side) {
      const float u = static_cast<float>(side) / kSides;
      const float angle = 2 * kPi * (side % kSides) / kSides;
      const glm::vec3 out(-std::sin(angle), 0, -std::cos(angle));
      const auto here = static_cast<std::uint32_t>(model.vertices.size());
      const float v = static_cast<float>(row) / (outline.size() - 1);
      model.vertices.push_back({out * point.x + glm::vec3(0, point.y, 0),
                                out * normal.x + glm::vec3(0, normal.y, 0),
                                {u, v, u, v}});
      if (row == 0 || side == 0) continue;
      const std::uint32_t above = here - kSides - 1;
      model.indices.insert(model.indices.end(),
                           {above - 1, here - 1, here, above - 1, here, above});
    }
  }
}

/// Angles go from the top, outwards and down.
void add_arc(std::vector<Ring>& outline, glm::vec2 centre, float radius, float from, float to) {
  const int steps = static_cast<int>(std::lround((to - from) / kPi * (radius < 0.5F ? 6 : 12)));
  for (int step = 0; step <= steps; ++step) {
    const float angle = from + (to - from) * step / steps;
    const glm::vec2 normal(std::sin(angle), std::cos(angle));
    outline.push_back({centre + normal * radius, normal});
  }
}

void add_round(Model& model, Shape shape) {
  const std::vector<Ring> base{{{0.5, -0.5}, {0, -1}}, {{0, -0.5}, {0, -1}}};
  std::vector<Ring> outline;
  if (shape == Shape::sphere) add_arc(outline, {0, 0}, 0.5F, 0, kPi);
  if (shape == Shape::torus) add_arc(outline, {0.375, 0}, 0.125F, 0, 2 * kPi);
  if (shape == Shape::capsule) {
    add_arc(outline, {0, 0.5}, 0.5F, 0, kPi / 2);
    add_arc(outline, {0, -0.5}, 0.5F, kPi / 2, kPi);
  }
  if (shape == Shape::cylinder) {
    add_lathed(model, {{{0, 0.5}, {0, 1}}, {{0.5, 0.5}, {0, 1}}});
    outline = {{{0.5, 0.5}, {1, 0}}, {{0.5, -0.5}, {1, 0}}};
  }
  if (shape == Shape::cone) {
    const glm::vec2 slant = glm::normalize(glm::vec2(2, 1));
    for (const float down : {0.0F, 0.1F, 0.35F, 1.0F})
      outline.push_back({{down / 2, 0.5F - down}, slant});
  }
  if (shape == Shape::cylinder || shape == Shape::cone) add_lathed(model, base);
  add_lathed(model, outline);
}

}  // namespace

Model make_shape(Shape shape) {
  const glm::vec3 up(0, 1, 0);
  const glm::vec3 forward(0, 0, -1);
  Model model;
  if (shape == Shape::plane) {
    add_square(model, glm::vec3(0), up, forward);
  } else if (shape == Shape::triangle) {
    model.vertices = {{{0, 0, -0.5}, up, {0.5, 0, 0.5, 0}},
                      {{-0.5, 0, 0.5}, up, {0, 1, 0, 1}},
                      {{0.5, 0, 0.5}, up, {1, 1, 1, 1}}};
    model.indices = {0, 1, 2};
  } else if (shape == Shape::cube || shape > Shape::triangle) {
    for (const float side : {-1.0F, 1.0F}) {
      for (int axis = 0; axis < 3; ++axis) {
        glm::vec3 normal(0);
        normal[axis] = side;
        add_square(model, normal / 2.0F, normal, axis == 1 ? forward : up);
      }
    }
  } else {
    add_round(model, shape);
  }
  model.parts.push_back({.is_double_sided = shape == Shape::plane || shape == Shape::triangle});
  model.parts[0].set_triangles(0, model.indices.size());
  model.measure();
  return model;
}
