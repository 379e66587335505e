#include "scene/scene.hpp"

transform::Pose interpolate_pose(const Transform& from, const Transform& to, const Scene& scene) {
  const transform::Pose now = transform::Pose::of(to);
  const bool interpolates =
      glm::distance(transform::vec(from.position), now.position) <= scene.teleport_distance;
  if (scene.blend >= 1 || !interpolates) return now;
  glm::quat rotation = now.rotation;
  if (from.rotation != to.rotation) {
    rotation = glm::normalize(glm::slerp(transform::turn(from.rotation), rotation, scene.blend));
  }
  return {glm::mix(transform::vec(from.position), now.position, scene.blend), rotation,
          glm::mix(transform::vec(from.scale), now.scale, scene.blend)};
}
