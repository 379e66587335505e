#include "quads/quad_list.hpp"

#include <algorithm>

glm::vec4 QuadList::premultiplied(const Rgba& color) const {
  const glm::vec3 shade =
      atlas.is_encoded ? glm::vec3(color[0], color[1], color[2]) : linear_color(color);
  const glm::vec4 result = glm::vec4(shade, 1) * std::clamp(color[3], 0.0F, 1.0F);
  // Bloom would spread what is not finite over the whole picture.
  return glm::mix(glm::clamp(result, 0.0F, 1000.0F), glm::vec4(0), glm::isnan(result));
}

QuadPlane QuadList::plane_at(const transform::Pose& pose, bool faces_camera) const {
  glm::vec3 right = pose.right();
  glm::vec3 up = pose.up();
  if (faces_camera) {
    const float roll = std::atan2(right.y, up.y);
    const glm::vec3 camera_right = glm::normalize(view.right);
    const glm::vec3 camera_up = glm::normalize(view.up);
    right = camera_right * std::cos(roll) + camera_up * std::sin(roll);
    up = camera_up * std::cos(roll) - camera_right * std::sin(roll);
  }
  const glm::dmat4 to_clip = view.view_projection;
  return {to_clip * glm::dvec4(pose.position, 1), to_clip * glm::dvec4(right * pose.scale.x, 0),
          to_clip * glm::dvec4(-up * pose.scale.y, 0)};
}

const WorldParallax* QuadList::parallax_of(holm::Entity entity) const {
  const auto found = frame.scene.parallaxes.find(entity);
  return found == frame.scene.parallaxes.end() ? nullptr : &found->second;
}

BlendedItem& QuadList::end_item(std::int32_t layer, glm::vec3 position, float radius) {
  items.push_back({.index = static_cast<std::uint32_t>(ends.size()),
                   .layer = layer,
                   .depth = view.depth_of(position),
                   .sphere = {position, radius},
                   .prefers_encoded = atlas.is_encoded});
  ends.push_back(quads.size());
  return items.back();
}
