// One entity, as Bullet has it.
#pragma once

#include <btBulletDynamicsCommon.h>

#include <deps/transform.hpp>
#include <holm/holm.hpp>
#include <memory>
#include <optional>
#include <transform/pose.hpp>
#include <vector>

#include "types.hpp"

using deps::transform::Global;
using deps::transform::Transform;

inline btVector3 to_bullet(const Triple& from) { return {from[0], from[1], from[2]}; }
inline Triple from_bullet(const btVector3& from) { return {from.x(), from.y(), from.z()}; }

/// A character's capsule is this much thinner than it says, and keeps that far from objects.
inline constexpr float kSkin = 0.02F;

struct PhysicsObject {
  enum class Kind { kFixed, kKinematic, kDynamic, kCharacter };

  holm::Entity entity;
  Kind kind = Kind::kFixed;
  /// What it was made from, or last gave back.
  Transform transform;
  Collider collider;
  Body body;

  std::unique_ptr<btConvexShape> shape;
  std::unique_ptr<btRigidBody> rigid;
  std::uint64_t sync_number = 0;

  static const PhysicsObject& of(const btCollisionObject* object) {
    return *static_cast<const PhysicsObject*>(object->getUserPointer());
  }
  [[nodiscard]] bool collides_with(const PhysicsObject& other) const {
    return this != &other && (collider.layers & other.collider.mask) != 0 &&
           (collider.mask & other.collider.layers) != 0;
  }
  [[nodiscard]] btVector3 centre_offset() const {
    return to_bullet(collider.offset) * to_bullet(transform.scale);
  }
  [[nodiscard]] btTransform centre() const;
  /// Where Bullet has it now.
  [[nodiscard]] Transform simulated_transform() const;
};
