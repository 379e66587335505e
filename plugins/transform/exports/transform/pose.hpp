// Transform and Global as GLM's vectors and quaternions.
#pragma once

#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace transform {

using Triple = std::array<float, 3>;

inline glm::vec3 vec(const Triple& triple) { return {triple[0], triple[1], triple[2]}; }
inline Triple triple(const glm::vec3& vector) { return {vector.x, vector.y, vector.z}; }

/// From pitch, yaw and roll in degrees.
inline glm::quat turn(const Triple& degrees) {
  const glm::vec3 angles = glm::radians(vec(degrees));
  return glm::angleAxis(angles.y, glm::vec3(0, 1, 0)) *
         glm::angleAxis(angles.x, glm::vec3(1, 0, 0)) *
         glm::angleAxis(angles.z, glm::vec3(0, 0, 1));
}

/// The pitch is from -90 to 90.
inline Triple degrees(const glm::quat& rotation) {
  const glm::mat3 axes = glm::mat3_cast(rotation);
  const float yaw = std::atan2(axes[2].x, axes[2].z);
  const float pitch = std::atan2(-axes[2].y, std::hypot(axes[2].x, axes[2].z));
  // Taken from what the yaw leaves, so that it is right also where the yaw is only noise.
  const glm::vec3 right(std::cos(yaw), 0, -std::sin(yaw));
  const float roll = std::atan2(-glm::dot(right, axes[1]), glm::dot(right, axes[0]));
  return triple(glm::degrees(glm::vec3(pitch, yaw, roll)) + 0.0F);
}

struct Pose {
  glm::vec3 position{0};
  glm::quat rotation{1, 0, 0, 0};
  glm::vec3 scale{1};

  /// From a Transform or a Global.
  template <class Component>
  static Pose of(const Component& from) {
    return {vec(from.position), turn(from.rotation), vec(from.scale)};
  }
  template <class Component>
  [[nodiscard]] Component as() const {
    return {triple(position), degrees(rotation), triple(scale)};
  }

  [[nodiscard]] glm::vec3 forward() const { return rotation * glm::vec3(0, 0, -1); }
  [[nodiscard]] glm::vec3 right() const { return rotation * glm::vec3(1, 0, 0); }
  [[nodiscard]] glm::vec3 up() const { return rotation * glm::vec3(0, 1, 0); }

  /// Where a child with this pose of its own is.
  Pose operator*(const Pose& child) const {
    // In a mirror, a turn about an axis that lies in it goes the other way.
    const glm::vec3 signs =
        glm::mix(glm::vec3(1), glm::vec3(-1), glm::lessThan(scale, glm::vec3(0)));
    const glm::vec3 axis(child.rotation.x, child.rotation.y, child.rotation.z);
    const glm::quat reflected(child.rotation.w, axis * signs * (signs.x * signs.y * signs.z));
    return {position + rotation * (scale * child.position), rotation * reflected,
            scale * child.scale};
  }

  /// The position of its own that puts a child at this point.
  [[nodiscard]] glm::vec3 localise(const glm::vec3& point) const {
    return glm::conjugate(rotation) * (point - position) / scale;
  }
};

/// Where an entity is in the world. `global` is null if it has none.
template <class Transform, class Global>
Transform placed(const Transform& own, const Global* global) {
  return global == nullptr ? own : Transform{global->position, global->rotation, global->scale};
}

}  // namespace transform
