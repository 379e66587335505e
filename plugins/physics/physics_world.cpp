#include "physics_world.hpp"

#include <algorithm>
#include <cmath>
#include <holm/random.hpp>

namespace {

using Kind = Thing::Kind;

std::unique_ptr<btConvexShape> shape_for(Shape shape, btVector3 size) {
  size = size.absolute();
  size.setMax({1e-3F, 1e-3F, 1e-3F});
  const float radius = std::max(size.x(), size.z()) / 2;
  std::unique_ptr<btConvexShape> made;
  if (shape == Shape::sphere)
    return std::make_unique<btSphereShape>(std::max(radius, size.y() / 2));
  if (shape == Shape::capsule) {
    return std::make_unique<btCapsuleShape>(radius, std::max(2 * (size.y() - radius), 0.0F));
  }
  if (shape == Shape::cone) {
    made = std::make_unique<btConeShape>(radius, size.y());
    made->setMargin(0.005F);
    return made;
  }
  if (shape == Shape::cylinder)
    return std::make_unique<btCylinderShape>(btVector3(radius, size.y() / 2, radius));
  return std::make_unique<btBoxShape>(size / 2);
}

btRigidBody::btRigidBodyConstructionInfo description_of(const Thing& thing) {
  const float mass = thing.kind == Kind::kDynamic ? thing.body.mass : 0;
  btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, thing.shape.get());
  if (mass > 0) thing.shape->calculateLocalInertia(mass, info.m_localInertia);
  info.m_startWorldTransform = thing.centre();
  info.m_friction = thing.collider.friction;
  info.m_restitution = thing.collider.bounce;
  info.m_linearDamping = info.m_angularDamping = thing.body.damping;
  info.m_linearSleepingThreshold = 0.05F;
  info.m_angularSleepingThreshold = 0.1F;
  return info;
}

void set_motion(const Thing& thing) {
  if (thing.kind == Kind::kCharacter) return;
  thing.rigid->setLinearVelocity(to_bullet(thing.body.velocity));
  thing.rigid->setAngularVelocity(to_bullet(thing.body.spin) * SIMD_RADS_PER_DEG);
}

bool are_alike(Body one, const Body& other) {
  one.velocity = other.velocity;
  one.spin = other.spin;
  return one == other;
}

// Bullet multiplies the two, and then nothing would bounce off a floor that does not.
btScalar greater_bounce(const btCollisionObject* one, const btCollisionObject* other) {
  return std::max(one->getRestitution(), other->getRestitution());
}

}  // namespace

btTransform Thing::centre() const {
  const glm::quat turn =
      kind == Kind::kCharacter ? glm::quat(1, 0, 0, 0) : transform::turn(place.rotation);
  const btTransform origin(btQuaternion(turn.x, turn.y, turn.z, turn.w), to_bullet(place.position));
  return btTransform(origin.getBasis(), origin * centre_offset());
}

Transform Thing::simulated_place() const {
  const btTransform& now = rigid->getWorldTransform();
  const btQuaternion turn = now.getRotation();
  return {from_bullet(now * -centre_offset()),
          body.upright ? place.rotation
                       : transform::degrees(glm::quat(turn.w(), turn.x(), turn.y(), turn.z())),
          place.scale};
}

Space::Space(const Options& options)
    : dispatcher_(&configuration_), world_(&dispatcher_, &broadphase_, &solver_, &configuration_) {
  gCalculateCombinedRestitutionCallback = greater_bounce;
  world_.setGravity(to_bullet(options.gravity));
  world_.setForceUpdateAllAabbs(false);
  world_.getPairCache()->setOverlapFilterCallback(&filter_);
  // Without the last tick's contacts, one point is too few to stand on.
  if (options.exact) {
    configuration_.setConvexConvexMultipointIterations();
    world_.getSolverInfo().m_numIterations = 30;
  }
}

Space::~Space() {
  for (auto each = things.rbegin(); each != things.rend(); ++each) {
    world_.removeRigidBody(each->second.rigid.get());
  }
}

bool Space::Filter::needBroadphaseCollision(btBroadphaseProxy* one,
                                            btBroadphaseProxy* other) const {
  const Thing& a = Thing::of(static_cast<const btCollisionObject*>(one->m_clientObject));
  const Thing& b = Thing::of(static_cast<const btCollisionObject*>(other->m_clientObject));
  return (a.kind == Kind::kDynamic || b.kind == Kind::kDynamic) && !a.collider.trigger &&
         !b.collider.trigger && a.meets(b);
}

void Space::add(Thing& thing) {
  thing.shape = shape_for(thing.collider.shape,
                          to_bullet(thing.collider.size) * to_bullet(thing.place.scale));
  thing.rigid = std::make_unique<btRigidBody>(description_of(thing));
  btRigidBody& rigid = *thing.rigid;
  rigid.setUserPointer(&thing);
  world_.addRigidBody(&rigid);
  set_motion(thing);
  wake_around(thing);
  if (thing.kind != Kind::kDynamic) return;
  rigid.setGravity(world_.getGravity() * thing.body.gravity_scale);
  if (thing.body.upright) rigid.setAngularFactor(0);
  btVector3 low;
  btVector3 high;
  thing.shape->getAabb(btTransform::getIdentity(), low, high);
  rigid.setCcdMotionThreshold(high[high.minAxis()]);
  rigid.setCcdSweptSphereRadius(high[high.minAxis()] * 0.4F);
}

void Space::remove(Thing& thing) {
  wake_around(thing);
  world_.removeRigidBody(thing.rigid.get());
}

void Space::wake_around(const Thing& thing) {
  struct Waker : btBroadphaseAabbCallback {
    bool process(const btBroadphaseProxy* proxy) override {
      static_cast<btCollisionObject*>(proxy->m_clientObject)->activate();
      return true;
    }
  } waker;
  const btBroadphaseProxy& proxy = *thing.rigid->getBroadphaseHandle();
  if (!thing.collider.trigger) broadphase_.aabbTest(proxy.m_aabbMin, proxy.m_aabbMax, waker);
}

void Space::move(Thing& thing, const Transform& place) {
  if (place.position == thing.place.position && place.rotation == thing.place.rotation) return;
  wake_around(thing);
  thing.place.position = place.position;
  thing.place.rotation = place.rotation;
  thing.rigid->setCenterOfMassTransform(thing.centre());
  world_.updateSingleAabb(thing.rigid.get());
  wake_around(thing);
}

void Space::note(holm::Entity entity, Kind kind, const Transform& place, const Collider& collider,
                 const Body& body) {
  Thing& thing = things[entity];
  thing.census = census_;
  if (thing.rigid && thing.kind == kind && thing.collider == collider &&
      thing.place.scale == place.scale && are_alike(thing.body, body)) {
    move(thing, place);
    if (std::exchange(thing.body, body) == body) return;
    set_motion(thing);
    return thing.rigid->activate();
  }
  if (thing.rigid) remove(thing);
  thing = {entity, kind, place, collider, body, nullptr, nullptr, census_};
  if (++added_ > kMany) return deferred_.push_back(&thing);
  add(thing);
}

void Space::note(holm::Entity entity, const Transform& place, const Collider& collider,
                 const Body* body, bool is_child) {
  if (body == nullptr) return note(entity, Kind::kFixed, place, collider, {});
  const bool is_led = body->kinematic || is_child || body->mass <= 0;
  note(entity, is_led ? Kind::kKinematic : Kind::kDynamic, place, collider, *body);
}

void Space::note(holm::Entity entity, const Transform& place, const Character& character) {
  const float across = 2 * std::max(character.radius - kSkin, kSkin);
  const Collider capsule{.shape = Shape::capsule,
                         .size = {across, character.height / 2 - kSkin, across},
                         .offset = {0, character.height / 2, 0},
                         .layers = character.layers,
                         .mask = character.mask};
  note(entity, Kind::kCharacter, {place.position}, capsule, {});
}

void Space::drop_the_rest() {
  // Bullet's tree degenerates, and takes quadratic time to build, if neighbours come in a row.
  holm::Random chance(0);
  for (; !deferred_.empty(); deferred_.pop_back()) {
    std::swap(deferred_[chance.below(deferred_.size())], deferred_.back());
    add(*deferred_.back());
  }
  added_ = 0;

  for (auto each = things.begin(); each != things.end();) {
    const bool is_gone = each->second.census != census_;
    if (is_gone) remove(each->second);
    each = is_gone ? things.erase(each) : std::next(each);
  }
  ++census_;
}

Thing* Space::find(holm::Entity entity) {
  const auto found = things.find(entity);
  return found == things.end() ? nullptr : &found->second;
}
