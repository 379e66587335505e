#include "character_controller.hpp"

#include <algorithm>

#include "queries.hpp"

namespace {

const btVector3 kUp(0, 1, 0);

btVector3 horizontal(const btVector3& vector) { return {vector.x(), 0, vector.z()}; }

/// Positions are those of the capsule's centre.
class CharacterController {
 public:
  CharacterController(PhysicsWorld& world, const PhysicsObject& self, const Character& character)
      : world_(world),
        self_(self),
        character_(character),
        feet_(self.place.position[1]),
        solid_([&self](const PhysicsObject& other) {
          return !other.collider.trigger && self.collides_with(other);
        }) {}

  struct MoveResult {
    btVector3 place;
    std::optional<QueryHit> touch;
  };

  /// Goes straight, and stops kSkin before anything.
  [[nodiscard]] MoveResult move(const btVector3& from, const btVector3& displacement) const {
    const float length = displacement.length();
    if (length < 1e-6F) return {from};
    const btVector3 heading = displacement / length;
    const std::optional<QueryHit> touch =
        sweep(world_, self_.shape.get(), from, heading * (length + kSkin), solid_);
    if (!touch) return {from + displacement};
    const float room = touch->distance - kSkin / std::max(-touch->normal.dot(heading), 0.2F);
    return {from + heading * std::clamp(room, 0.0F, length), touch};
  }

  [[nodiscard]] btVector3 depenetrate(btVector3 place) const {
    const ObjectFilter immovable = [&](const PhysicsObject& other) {
      return solid_(other) && other.kind != PhysicsObject::Kind::kDynamic;
    };
    for (int round = 0; round < 4; ++round) {
      const auto found =
          overlaps(world_, *self_.shape, btTransform(btMatrix3x3::getIdentity(), place), immovable);
      if (found.empty()) break;
      const QueryHit& deepest = *std::ranges::min_element(found, {}, &QueryHit::distance);
      place += deepest.normal * (kSkin - deepest.distance);
    }
    return place;
  }

  /// What is too steep to stand on is a wall to one who walks, and a slide to one who falls.
  [[nodiscard]] MoveResult slide(btVector3 place, btVector3 displacement, bool is_walking) const {
    const btVector3 desired = displacement;
    std::optional<QueryHit> obstacle;
    for (int round = 0; round < 4 && displacement.dot(desired) > 1e-10F; ++round) {
      const MoveResult result = move(place, displacement);
      displacement -= result.place - std::exchange(place, result.place);
      if (!result.touch) break;
      btVector3 normal = result.touch->normal;
      if (!is_walking && is_floor(*result.touch)) return result;
      if (!is_walkable(normal)) obstacle = result.touch;
      if (is_walking && !is_walkable(normal)) normal = horizontal(normal).safeNormalize();
      displacement -= normal * displacement.dot(normal);
    }
    return {place, obstacle};
  }

  [[nodiscard]] std::optional<btVector3> step_up(const btVector3& place,
                                                 const btVector3& displacement) const {
    const btVector3 raised = move(place, kUp * character_.step_height).place;
    const MoveResult landing =
        move(slide(raised, displacement, true).place, place - raised - kUp * kSkin);
    if (!landing.touch || !is_floor(*landing.touch)) return std::nullopt;
    return landing.place;
  }

  /// The capsule meets a step's edge at a slant, so it looks at what is just behind that.
  [[nodiscard]] bool is_floor(const QueryHit& touch) const {
    if (is_walkable(touch.normal)) return true;
    if (touch.normal.y() < 0.05F || touch.point.y() > feet_ + character_.step_height + kSkin)
      return false;
    const btVector3 above =
        touch.point - horizontal(touch.normal).safeNormalize() * 0.05F + kUp * 0.1F;
    const std::optional<QueryHit> top = sweep(world_, nullptr, above, kUp * -0.2F, solid_);
    return top && is_walkable(top->normal);
  }

 private:
  [[nodiscard]] bool is_walkable(const btVector3& normal) const {
    return normal.y() >= btCos(btRadians(character_.steepest));
  }

  PhysicsWorld& world_;
  const PhysicsObject& self_;
  const Character& character_;
  float feet_;
  ObjectFilter solid_;
};

// Light objects get out of the way at the character's speed, and heavy ones hardly move.
void push_body(const QueryHit& touch, const btVector3& velocity, float dt) {
  constexpr float kStrength = 600;
  if (touch.object->kind != PhysicsObject::Kind::kDynamic) return;
  btRigidBody& rigid = *touch.object->rigid;
  const btVector3 away = -horizontal(touch.normal).safeNormalize();
  const float lacking = away.dot(velocity - rigid.getLinearVelocity());
  rigid.activate();
  rigid.applyCentralImpulse(away * std::clamp(lacking * rigid.getMass(), 0.0F, kStrength * dt));
}

}  // namespace

void move_character(PhysicsWorld& world, PhysicsObject& object, Character& character,
                    Transform& place, float dt) {
  btVector3 velocity = to_bullet(character.velocity);
  const CharacterController controller(world, object, character);
  const PhysicsObject* ground = velocity.y() > 0 ? nullptr : world.find(character.ground);
  btVector3 displacement = horizontal(velocity) * dt;
  btVector3 at = controller.depenetrate(object.centre().getOrigin());
  if (ground != nullptr && ground->kind == PhysicsObject::Kind::kKinematic) {
    displacement +=
        horizontal(ground->rigid->getVelocityInLocalPoint(at - ground->centre().getOrigin())) * dt;
  }

  CharacterController::MoveResult result = controller.slide(at, displacement, true);
  if (result.touch) {
    const auto stepped = ground != nullptr ? controller.step_up(at, displacement) : std::nullopt;
    if (stepped && (*stepped - result.place).dot(displacement) > 0.05F * displacement.length2()) {
      result.place = *stepped;
    } else {
      push_body(*result.touch, velocity, dt);
    }
  }
  at = result.place;

  velocity.setY(velocity.y() + world.bullet().getGravity().y() * character.gravity_scale * dt);
  const auto stands = [&] { return result.touch && controller.is_floor(*result.touch); };
  // One who stood keeps to the ground as it falls away.
  result = ground != nullptr ? controller.move(at, kUp * -character.step_height)
                             : CharacterController::MoveResult{at};
  if (!stands()) result = controller.slide(at, kUp * velocity.y() * dt, false);
  const bool has_landed = stands();
  if (has_landed || (result.touch && result.touch->normal.y() < -0.5F && velocity.y() > 0))
    velocity.setY(0);

  character.ground = has_landed ? result.touch->object->entity : holm::Entity();
  character.velocity = from_bullet(velocity);
  // Rounding must not make one who stands still creep.
  if (result.place.distance2(object.centre().getOrigin()) > 1e-8F) {
    place.position = from_bullet(result.place - object.centre_offset());
  }
  world.move(object, {place.position});
}
