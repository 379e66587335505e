#include "character_controller.hpp"

#include <algorithm>

#include "queries.hpp"

namespace {

const btVector3 kUp(0, 1, 0);

btVector3 level(const btVector3& vector) { return {vector.x(), 0, vector.z()}; }

/// Places are those of the capsule's centre.
class Walker {
 public:
  Walker(Space& space, const Thing& self, const Character& character)
      : space_(space),
        self_(self),
        character_(character),
        feet_(self.place.position[1]),
        solid_(
            [&self](const Thing& other) { return !other.collider.trigger && self.meets(other); }) {}

  struct Stop {
    btVector3 place;
    std::optional<Touch> touch;
  };

  /// Goes straight, and stops a skin's breadth before anything.
  [[nodiscard]] Stop go(const btVector3& from, const btVector3& way) const {
    const float length = way.length();
    if (length < 1e-6F) return {from};
    const btVector3 heading = way / length;
    const std::optional<Touch> touch =
        sweep(space_, self_.shape.get(), from, heading * (length + kSkin), solid_);
    if (!touch) return {from + way};
    const float room = touch->distance - kSkin / std::max(-touch->normal.dot(heading), 0.2F);
    return {from + heading * std::clamp(room, 0.0F, length), touch};
  }

  [[nodiscard]] btVector3 freed(btVector3 place) const {
    const Wanted firm = [&](const Thing& other) {
      return solid_(other) && other.kind != Thing::Kind::kDynamic;
    };
    for (int round = 0; round < 4; ++round) {
      const auto found =
          overlaps(space_, *self_.shape, btTransform(btMatrix3x3::getIdentity(), place), firm);
      if (found.empty()) break;
      const Touch& deepest = *std::ranges::min_element(found, {}, &Touch::distance);
      place += deepest.normal * (kSkin - deepest.distance);
    }
    return place;
  }

  /// What is too steep to stand on is a wall to one who walks, and a slide to one who falls.
  [[nodiscard]] Stop slide(btVector3 place, btVector3 way, bool is_walking) const {
    const btVector3 wish = way;
    std::optional<Touch> obstacle;
    for (int round = 0; round < 4 && way.dot(wish) > 1e-10F; ++round) {
      const Stop stop = go(place, way);
      way -= stop.place - std::exchange(place, stop.place);
      if (!stop.touch) break;
      btVector3 normal = stop.touch->normal;
      if (!is_walking && is_floor(*stop.touch)) return stop;
      if (!is_gentle(normal)) obstacle = stop.touch;
      if (is_walking && !is_gentle(normal)) normal = level(normal).safeNormalize();
      way -= normal * way.dot(normal);
    }
    return {place, obstacle};
  }

  [[nodiscard]] std::optional<btVector3> step_up(const btVector3& place,
                                                 const btVector3& way) const {
    const btVector3 raised = go(place, kUp * character_.step_height).place;
    const Stop landing = go(slide(raised, way, true).place, place - raised - kUp * kSkin);
    if (!landing.touch || !is_floor(*landing.touch)) return std::nullopt;
    return landing.place;
  }

  /// The capsule meets a step's edge at a slant, so it looks at what is just behind that.
  [[nodiscard]] bool is_floor(const Touch& touch) const {
    if (is_gentle(touch.normal)) return true;
    if (touch.normal.y() < 0.05F || touch.point.y() > feet_ + character_.step_height + kSkin)
      return false;
    const btVector3 above = touch.point - level(touch.normal).safeNormalize() * 0.05F + kUp * 0.1F;
    const std::optional<Touch> top = sweep(space_, nullptr, above, kUp * -0.2F, solid_);
    return top && is_gentle(top->normal);
  }

 private:
  [[nodiscard]] bool is_gentle(const btVector3& normal) const {
    return normal.y() >= btCos(btRadians(character_.steepest));
  }

  Space& space_;
  const Thing& self_;
  const Character& character_;
  float feet_;
  Wanted solid_;
};

// Light things get out of the way at the walker's pace, and heavy ones hardly move.
void shove(const Touch& touch, const btVector3& velocity, float dt) {
  constexpr float kStrength = 600;
  if (touch.thing->kind != Thing::Kind::kDynamic) return;
  btRigidBody& rigid = *touch.thing->rigid;
  const btVector3 away = -level(touch.normal).safeNormalize();
  const float lacking = away.dot(velocity - rigid.getLinearVelocity());
  rigid.activate();
  rigid.applyCentralImpulse(away * std::clamp(lacking * rigid.getMass(), 0.0F, kStrength * dt));
}

}  // namespace

void walk(Space& space, Thing& thing, Character& character, Transform& place, float dt) {
  btVector3 velocity = to_bullet(character.velocity);
  const Walker walker(space, thing, character);
  const Thing* ground = velocity.y() > 0 ? nullptr : space.find(character.ground);
  btVector3 way = level(velocity) * dt;
  btVector3 at = walker.freed(thing.centre().getOrigin());
  if (ground != nullptr && ground->kind == Thing::Kind::kKinematic) {
    way += level(ground->rigid->getVelocityInLocalPoint(at - ground->centre().getOrigin())) * dt;
  }

  Walker::Stop stop = walker.slide(at, way, true);
  if (stop.touch) {
    const auto stepped = ground != nullptr ? walker.step_up(at, way) : std::nullopt;
    if (stepped && (*stepped - stop.place).dot(way) > 0.05F * way.length2()) {
      stop.place = *stepped;
    } else {
      shove(*stop.touch, velocity, dt);
    }
  }
  at = stop.place;

  velocity.setY(velocity.y() + space.world().getGravity().y() * character.gravity_scale * dt);
  const auto stands = [&] { return stop.touch && walker.is_floor(*stop.touch); };
  // One who stood keeps to the ground as it falls away.
  stop = ground != nullptr ? walker.go(at, kUp * -character.step_height) : Walker::Stop{at};
  if (!stands()) stop = walker.slide(at, kUp * velocity.y() * dt, false);
  const bool has_landed = stands();
  if (has_landed || (stop.touch && stop.touch->normal.y() < -0.5F && velocity.y() > 0))
    velocity.setY(0);

  character.ground = has_landed ? stop.touch->thing->entity : holm::Entity();
  character.velocity = from_bullet(velocity);
  // Rounding must not make one who stands still creep.
  if (stop.place.distance2(thing.centre().getOrigin()) > 1e-8F) {
    place.position = from_bullet(stop.place - thing.centre_offset());
  }
  space.move(thing, {place.position});
}
