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
        feet_(self.transform.position[1]),
        solid_([&self](const PhysicsObject& other) {
          return !other.collider.trigger && self.collides_with(other);
        }) {}

  struct MoveResult {
    btVector3 position;
    std::optional<QueryHit> hit;
  };

  /// Goes straight, and stops kSkin before anything.
  [[nodiscard]] MoveResult move(const btVector3& from, const btVector3& displacement) const {
    const float length = displacement.length();
    if (length < 1e-6F) return {from};
    const btVector3 heading = displacement / length;
    const std::optional<QueryHit> hit =
        sweep(world_, self_.shape.get(), from, heading * (length + kSkin), solid_);
    if (!hit) return {from + displacement};
    const float free_distance = hit->distance - kSkin / std::max(-hit->normal.dot(heading), 0.2F);
    return {from + heading * std::clamp(free_distance, 0.0F, length), hit};
  }

  [[nodiscard]] btVector3 depenetrate(btVector3 position) const {
    const ObjectFilter immovable = [&](const PhysicsObject& other) {
      return solid_(other) && other.kind != PhysicsObject::Kind::kDynamic;
    };
    for (int round = 0; round < 4; ++round) {
      const auto found = overlaps(world_, *self_.shape,
                                  btTransform(btMatrix3x3::getIdentity(), position), immovable);
      if (found.empty()) break;
      const QueryHit& deepest = *std::ranges::min_element(found, {}, &QueryHit::distance);
      position += deepest.normal * (kSkin - deepest.distance);
    }
    return position;
  }

  /// A slope that is too steep blocks a walking character, and a falling one slides down it.
  [[nodiscard]] MoveResult slide(btVector3 position, btVector3 displacement,
                                 bool is_walking) const {
    const btVector3 desired = displacement;
    std::optional<QueryHit> obstacle;
    for (int round = 0; round < 4 && displacement.dot(desired) > 1e-10F; ++round) {
      const MoveResult result = move(position, displacement);
      displacement -= result.position - std::exchange(position, result.position);
      if (!result.hit) break;
      btVector3 normal = result.hit->normal;
      if (!is_walking && is_floor(*result.hit)) return result;
      if (!is_walkable(normal)) obstacle = result.hit;
      if (is_walking && !is_walkable(normal)) normal = horizontal(normal).safeNormalize();
      displacement -= normal * displacement.dot(normal);
    }
    return {position, obstacle};
  }

  [[nodiscard]] std::optional<btVector3> step_up(const btVector3& position,
                                                 const btVector3& displacement) const {
    const btVector3 raised = move(position, kUp * character_.step_height).position;
    const MoveResult landing =
        move(slide(raised, displacement, true).position, position - raised - kUp * kSkin);
    if (!landing.hit || !is_floor(*landing.hit)) return std::nullopt;
    return landing.position;
  }

  /// The capsule meets a step's edge at a slant, so it looks at what is just behind that.
  [[nodiscard]] bool is_floor(const QueryHit& hit) const {
    if (is_walkable(hit.normal)) return true;
    if (hit.normal.y() < 0.05F || hit.point.y() > feet_ + character_.step_height + kSkin)
      return false;
    const btVector3 above = hit.point - horizontal(hit.normal).safeNormalize() * 0.05F + kUp * 0.1F;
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
void push_body(const QueryHit& hit, const btVector3& velocity, float dt) {
  constexpr float kStrength = 600;
  if (hit.object->kind != PhysicsObject::Kind::kDynamic) return;
  btRigidBody& rigid = *hit.object->rigid;
  const btVector3 away = -horizontal(hit.normal).safeNormalize();
  const float relative_speed = away.dot(velocity - rigid.getLinearVelocity());
  rigid.activate();
  rigid.applyCentralImpulse(away *
                            std::clamp(relative_speed * rigid.getMass(), 0.0F, kStrength * dt));
}

}  // namespace

void move_character(PhysicsWorld& world, PhysicsObject& object, Character& character,
                    Transform& transform, float dt) {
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
  if (result.hit) {
    const auto stepped = ground != nullptr ? controller.step_up(at, displacement) : std::nullopt;
    if (stepped &&
        (*stepped - result.position).dot(displacement) > 0.05F * displacement.length2()) {
      result.position = *stepped;
    } else {
      push_body(*result.hit, velocity, dt);
    }
  }
  at = result.position;

  velocity.setY(velocity.y() + world.bullet().getGravity().y() * character.gravity_scale * dt);
  const auto stands = [&] { return result.hit && controller.is_floor(*result.hit); };
  // A grounded character snaps to ground that slopes away.
  result = ground != nullptr ? controller.move(at, kUp * -character.step_height)
                             : CharacterController::MoveResult{at};
  if (!stands()) result = controller.slide(at, kUp * velocity.y() * dt, false);
  const bool has_landed = stands();
  if (has_landed || (result.hit && result.hit->normal.y() < -0.5F && velocity.y() > 0))
    velocity.setY(0);

  character.ground = has_landed ? result.hit->object->entity : holm::Entity();
  character.velocity = from_bullet(velocity);
  // Rounding must not make a character at rest drift.
  if (result.position.distance2(object.centre().getOrigin()) > 1e-8F) {
    transform.position = from_bullet(result.position - object.centre_offset());
  }
  world.move(object, {transform.position});
}
