#include "physics_object.hpp"

btTransform PhysicsObject::centre() const {
  const glm::quat rotation =
      kind == Kind::kCharacter ? glm::quat(1, 0, 0, 0) : transform::turn(transform.rotation);
  const btTransform origin(btQuaternion(rotation.x, rotation.y, rotation.z, rotation.w),
                           to_bullet(transform.position));
  return btTransform(origin.getBasis(), origin * centre_offset());
}

Transform PhysicsObject::simulated_transform() const {
  const btTransform& now = rigid->getWorldTransform();
  const btQuaternion rotation = now.getRotation();
  return {from_bullet(now * -centre_offset()),
          body.upright ? transform.rotation
                       : transform::degrees(
                             glm::quat(rotation.w(), rotation.x(), rotation.y(), rotation.z())),
          transform.scale};
}
