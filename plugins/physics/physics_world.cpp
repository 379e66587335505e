#include "physics_world.hpp"

#include <algorithm>
#include <cmath>
#include <holm/holm.hpp>

namespace {

using Kind = PhysicsObject::Kind;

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

btRigidBody::btRigidBodyConstructionInfo description_of(const PhysicsObject& object) {
  const float mass = object.kind == Kind::kDynamic ? object.body.mass : 0;
  btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, object.shape.get());
  if (mass > 0) object.shape->calculateLocalInertia(mass, info.m_localInertia);
  info.m_startWorldTransform = object.centre();
  info.m_friction = object.collider.friction;
  info.m_restitution = object.collider.bounce;
  info.m_linearDamping = info.m_angularDamping = object.body.damping;
  info.m_linearSleepingThreshold = 0.05F;
  info.m_angularSleepingThreshold = 0.1F;
  return info;
}

void set_motion(const PhysicsObject& object) {
  if (object.kind == Kind::kCharacter) return;
  object.rigid->setLinearVelocity(to_bullet(object.body.velocity));
  object.rigid->setAngularVelocity(to_bullet(object.body.spin) * SIMD_RADS_PER_DEG);
}

bool is_same_but_for_velocity(Body one, const Body& other) {
  one.velocity = other.velocity;
  one.spin = other.spin;
  return one == other;
}

// Bullet multiplies the two, and then nothing would bounce off a floor that does not.
btScalar max_restitution(const btCollisionObject* one, const btCollisionObject* other) {
  return std::max(one->getRestitution(), other->getRestitution());
}

}  // namespace

PhysicsWorld::PhysicsWorld(const Options& options)
    : dispatcher_(&configuration_), bullet_(&dispatcher_, &broadphase_, &solver_, &configuration_) {
  gCalculateCombinedRestitutionCallback = max_restitution;
  bullet_.setGravity(to_bullet(options.gravity));
  bullet_.setForceUpdateAllAabbs(false);
  bullet_.getPairCache()->setOverlapFilterCallback(&filter_);
  // Without the last tick's contacts, one point is too few to stand on.
  if (options.exact) {
    configuration_.setConvexConvexMultipointIterations();
    bullet_.getSolverInfo().m_numIterations = 30;
  }
}

PhysicsWorld::~PhysicsWorld() {
  for (auto each = objects.rbegin(); each != objects.rend(); ++each) {
    bullet_.removeRigidBody(each->second.rigid.get());
  }
}

bool PhysicsWorld::Filter::needBroadphaseCollision(btBroadphaseProxy* one,
                                                   btBroadphaseProxy* other) const {
  const PhysicsObject& a =
      PhysicsObject::of(static_cast<const btCollisionObject*>(one->m_clientObject));
  const PhysicsObject& b =
      PhysicsObject::of(static_cast<const btCollisionObject*>(other->m_clientObject));
  return (a.kind == Kind::kDynamic || b.kind == Kind::kDynamic) && !a.collider.trigger &&
         !b.collider.trigger && a.collides_with(b);
}

void PhysicsWorld::add(PhysicsObject& object) {
  object.shape = shape_for(object.collider.shape,
                           to_bullet(object.collider.size) * to_bullet(object.transform.scale));
  object.rigid = std::make_unique<btRigidBody>(description_of(object));
  btRigidBody& rigid = *object.rigid;
  rigid.setUserPointer(&object);
  bullet_.addRigidBody(&rigid);
  set_motion(object);
  wake_around(object);
  if (object.kind != Kind::kDynamic) return;
  rigid.setGravity(bullet_.getGravity() * object.body.gravity_scale);
  if (object.body.upright) rigid.setAngularFactor(0);
  btVector3 low;
  btVector3 high;
  object.shape->getAabb(btTransform::getIdentity(), low, high);
  rigid.setCcdMotionThreshold(high[high.minAxis()]);
  rigid.setCcdSweptSphereRadius(high[high.minAxis()] * 0.4F);
}

void PhysicsWorld::remove(PhysicsObject& object) {
  wake_around(object);
  bullet_.removeRigidBody(object.rigid.get());
}

void PhysicsWorld::wake_around(const PhysicsObject& object) {
  struct Waker : btBroadphaseAabbCallback {
    bool process(const btBroadphaseProxy* proxy) override {
      static_cast<btCollisionObject*>(proxy->m_clientObject)->activate();
      return true;
    }
  } waker;
  const btBroadphaseProxy& proxy = *object.rigid->getBroadphaseHandle();
  if (!object.collider.trigger) broadphase_.aabbTest(proxy.m_aabbMin, proxy.m_aabbMax, waker);
}

void PhysicsWorld::move(PhysicsObject& object, const Transform& transform) {
  if (transform.position == object.transform.position &&
      transform.rotation == object.transform.rotation)
    return;
  wake_around(object);
  object.transform.position = transform.position;
  object.transform.rotation = transform.rotation;
  object.rigid->setCenterOfMassTransform(object.centre());
  bullet_.updateSingleAabb(object.rigid.get());
  wake_around(object);
}

void PhysicsWorld::sync(holm::Entity entity, Kind kind, const Transform& transform,
                        const Collider& collider, const Body& body) {
  PhysicsObject& object = objects[entity];
  object.sync_number = sync_number_;
  if (object.rigid && object.kind == kind && object.collider == collider &&
      object.transform.scale == transform.scale && is_same_but_for_velocity(object.body, body)) {
    move(object, transform);
    if (std::exchange(object.body, body) == body) return;
    set_motion(object);
    return object.rigid->activate();
  }
  if (object.rigid) remove(object);
  object = {entity, kind, transform, collider, body, nullptr, nullptr, sync_number_};
  if (++added_ > kBulkInsertSize) return deferred_.push_back(&object);
  add(object);
}

void PhysicsWorld::sync(holm::Entity entity, const Transform& transform, const Collider& collider,
                        const Body* body, bool is_child) {
  if (body == nullptr) return sync(entity, Kind::kFixed, transform, collider, {});
  const bool is_kinematic = body->kinematic || is_child || body->mass <= 0;
  sync(entity, is_kinematic ? Kind::kKinematic : Kind::kDynamic, transform, collider, *body);
}

void PhysicsWorld::sync(holm::Entity entity, const Transform& transform,
                        const Character& character) {
  const float across = 2 * std::max(character.radius - kSkin, kSkin);
  const Collider capsule{.shape = Shape::capsule,
                         .size = {across, character.height / 2 - kSkin, across},
                         .offset = {0, character.height / 2, 0},
                         .layers = character.layers,
                         .mask = character.mask};
  sync(entity, Kind::kCharacter, {transform.position}, capsule, {});
}

void PhysicsWorld::finish_sync() {
  // Bullet's tree degenerates, and takes quadratic time to build, if neighbours come in a row.
  holm::Random random(0);
  for (; !deferred_.empty(); deferred_.pop_back()) {
    std::swap(deferred_[random.below(deferred_.size())], deferred_.back());
    add(*deferred_.back());
  }
  added_ = 0;

  for (auto each = objects.begin(); each != objects.end();) {
    const bool is_gone = each->second.sync_number != sync_number_;
    if (is_gone) remove(each->second);
    each = is_gone ? objects.erase(each) : std::next(each);
  }
  ++sync_number_;
}

PhysicsObject* PhysicsWorld::find(holm::Entity entity) {
  const auto found = objects.find(entity);
  return found == objects.end() ? nullptr : &found->second;
}
