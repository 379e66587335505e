#include "debug/debug_outlines.hpp"

#include <numbers>
#include <transform/pose.hpp>

namespace {

/// Draws in a shape's own space.
struct OutlinePen {
  static constexpr glm::vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};

  std::vector<Line>& lines;
  glm::vec3 position;
  glm::quat rotation;
  std::array<float, 4> color;

  void line(glm::vec3 from, glm::vec3 to) const {
    lines.push_back({transform::triple(position + rotation * from),
                     transform::triple(position + rotation * to), color});
  }

  /// From `middle + first` towards `middle + second`, for so many half turns.
  void arc(glm::vec3 middle, glm::vec3 first, glm::vec3 second, int halves) const {
    constexpr int kStepsPerHalf = 16;
    glm::vec3 from = middle + first;
    for (int step = 1; step <= halves * kStepsPerHalf; ++step) {
      const float angle = std::numbers::pi_v<float> * step / kStepsPerHalf;
      const glm::vec3 to = middle + first * std::cos(angle) + second * std::sin(angle);
      line(std::exchange(from, to), to);
    }
  }

  void box(glm::vec3 half) const {
    for (int edge = 0; edge < 12; ++edge) {
      const int axis = edge / 4;
      glm::vec3 from = half;
      if ((edge & 1) != 0) from[(axis + 1) % 3] *= -1;
      if ((edge & 2) != 0) from[(axis + 2) % 3] *= -1;
      glm::vec3 to = from;
      to[axis] *= -1;
      line(from, to);
    }
  }

  /// With no `reach` from the middle to that of each end, it is a sphere.
  void capsule(float radius, float reach) const {
    for (const float end : {1.0F, -1.0F}) {
      if (end > 0 || reach > 0) arc(kY * reach * end, kX * radius, kZ * radius, 2);
      for (const glm::vec3 side : {kX * radius * end, kZ * radius * end}) {
        arc(kY * reach * end, side, kY * radius * end, 1);
        if (reach > 0) line(side + kY * reach, side - kY * reach);
      }
    }
  }

  void arrow(glm::vec3 tip) const {
    constexpr float kHead = 0.2F;  // Of its length.
    line({}, tip);
    const glm::vec3 across = glm::cross(tip, std::abs(tip.z) < 0.9F * glm::length(tip) ? kZ : kY);
    const glm::vec3 first = glm::normalize(across) * glm::length(tip);
    const glm::vec3 second = glm::cross(glm::normalize(tip), first);
    for (const glm::vec3 side : {first, -first, second, -second}) {
      line(tip, tip + (0.4F * side - tip) * kHead);
    }
  }
};

}  // namespace

void DebugOutlines::add(const DebugShape& shape, const std::string& text) {
  using enum deps::transform::DebugKind;
  if (!text.empty()) labels.push_back({shape.position, shape.color, text});
  OutlinePen pen{lines, transform::vec(shape.position), transform::turn(shape.rotation),
                 shape.color};
  switch (shape.kind) {
    case sphere:
      return pen.capsule(shape.radius, 0);
    case box:
      return pen.box(transform::vec(shape.size) / 2.0F);
    case capsule:
      return pen.capsule(shape.radius, std::max(shape.height / 2 - shape.radius, 0.0F));
    case circle:
      return pen.arc({}, OutlinePen::kX * shape.radius, OutlinePen::kY * shape.radius, 2);
    case line:
      return lines.push_back({shape.position, shape.to, shape.color});
    case arrow:
      pen.rotation = {1, 0, 0, 0};
      return pen.arrow(transform::vec(shape.to) - pen.position);
    case label:
      return;
  }
}
