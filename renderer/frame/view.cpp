#include "frame/view.hpp"

#include <algorithm>
#include <glm/gtc/matrix_access.hpp>

namespace {

/// Half of what an orthographic camera sees. It moves `position` to where the camera is shown.
glm::vec2 fit_orthographic(const Camera& camera, glm::vec2 pixels, glm::vec3& position) {
  float pixels_in_unit = pixels.y / camera.height;
  if (camera.pixels_per_unit > 0) {
    constexpr float kRounding = 1e-3F;
    const float zoom = std::floor(pixels_in_unit / camera.pixels_per_unit + kRounding);
    pixels_in_unit = std::max(zoom, 1.0F) * camera.pixels_per_unit;
  }
  const glm::vec2 half = pixels / pixels_in_unit / 2.0F;
  for (int axis = 0; axis < 2; ++axis) {
    const auto [low, high] = std::minmax(camera.limits[axis], camera.limits[axis + 2]);
    if (low < high) {
      const float room = std::max((high - low) / 2 - half[axis], 0.0F);
      position[axis] = std::clamp(position[axis], (low + high) / 2 - room, (low + high) / 2 + room);
    }
    if (camera.pixels_per_unit > 0) {
      const float edge = std::floor((position[axis] - half[axis]) * pixels_in_unit + 0.5F);
      position[axis] = edge / pixels_in_unit + half[axis];
    }
  }
  return half;
}

}  // namespace

View View::of_camera(const Scene& scene, const Interpolated<Camera>& camera, VkExtent2D size) {
  const Camera& lens = camera.component;
  transform::Pose pose = interpolate_pose(camera.from, camera.to, scene);
  View view{{.pixels = {size.width, size.height}, .time = static_cast<float>(scene.time)}};
  const float aspect = view.pixels.x / view.pixels.y;
  const float fov = glm::radians(std::clamp(lens.fov, 0.1F, 179.0F));
  view.near = lens.near;
  view.far = lens.far;
  if (lens.projection == Projection::orthographic) {
    const glm::vec2 half = fit_orthographic(lens, view.pixels, pose.position);
    view.place(pose.position, pose.rotation,
               glm::orthoRH_ZO(-half.x, half.x, -half.y, half.y, view.far, view.near));
  } else {
    view.near = std::max(lens.near, 1e-4F);
    view.place(pose.position, pose.rotation,
               glm::perspectiveRH_ZO(fov, aspect, view.far, view.near));
  }
  // The sky has a perspective under any camera.
  view.right *= aspect * std::tan(fov / 2);
  view.up *= std::tan(fov / 2);
  return view;
}

void View::place(glm::vec3 position, glm::quat rotation, const glm::mat4& upright) {
  projection = glm::scale(glm::mat4(1), {1, -1, 1}) * upright;
  view_projection =
      projection * glm::translate(glm::mat4_cast(glm::conjugate(rotation)), -position);
  const auto row = [&](int index) { return glm::row(view_projection, index); };
  planes = {row(3) + row(0), row(3) - row(0), row(3) + row(1),
            row(3) - row(1), row(2),          row(3) - row(2)};
  for (glm::vec4& plane : planes) plane /= std::max(glm::length(glm::vec3(plane)), 1e-30F);
  eye = {position, projection[3][3] == 0 ? 1 : 0};
  forward = rotation * glm::vec4(0, 0, -1, 0);
  right = rotation * glm::vec4(1, 0, 0, 0);
  up = rotation * glm::vec4(0, 1, 0, 0);
}

View View::with_size(VkExtent2D size) const {
  View resized = *this;
  resized.pixels = {size.width, size.height};
  return resized;
}

glm::vec4 View::screen_bounds(glm::vec4 sphere) const {
  const glm::vec4 clip = view_projection * glm::vec4(glm::vec3(sphere), 1);
  const glm::vec2 reach = sphere.w / half_size_at(1);
  const float closest = is_perspective() ? std::max(clip.w - sphere.w, near) : 1;
  const float furthest = is_perspective() ? std::max(clip.w + sphere.w, near) : 1;
  const glm::vec2 low = glm::vec2(clip) - reach;
  const glm::vec2 high = glm::vec2(clip) + reach;
  const glm::vec4 bounds(glm::min(low / closest, low / furthest),
                         glm::max(high / closest, high / furthest));
  if (glm::any(glm::isnan(bounds))) return {0, 0, 1, 1};
  return glm::clamp(bounds / 2.0F + 0.5F, 0.0F, 1.0F);
}
