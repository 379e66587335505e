#include "physics_object.hpp"

btTransform PhysicsObject::centre() const {
  const glm::quat turn =
      kind == Kind::kCharacter ? glm::quat(1, 0, 0, 0) : transform::turn(place.rotation);
  const btTransform origin(btQuaternion(turn.x, turn.y, turn.z, turn.w), to_bullet(place.position));
  return btTransform(origin.getBasis(), origin * centre_offset());
}

Transform PhysicsObject::simulated_place() const {
  const btTransform& now = rigid->getWorldTransform();
  const btQuaternion turn = now.getRotation();
  return {from_bullet(now * -centre_offset()),
          body.upright ? place.rotation
                       : transform::degrees(glm::quat(turn.w(), turn.x(), turn.y(), turn.z())),
          place.scale};
}
