#include "queries.hpp"

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include <algorithm>

namespace {

template <class Callback>
struct Filtered : Callback {
  explicit Filtered(const ObjectFilter& its_filter) : filter(its_filter) {}
  bool needsCollision(btBroadphaseProxy* proxy) const override {
    return filter(PhysicsObject::of(static_cast<const btCollisionObject*>(proxy->m_clientObject)));
  }
  const ObjectFilter& filter;
};

struct NearestHit {
  btVector3 displacement;
  std::optional<QueryHit> best = {};

  /// Returns 1, so that Bullet goes on to offer all others.
  float consider(const btCollisionObject* object, const btVector3& point, const btVector3& normal,
                 float fraction) {
    const QueryHit candidate{&PhysicsObject::of(object), point, normal.normalized(),
                             fraction * displacement.length()};
    const auto rank = [](const QueryHit& each) {
      return std::pair(each.distance, each.object->entity);
    };
    const bool is_in_the_way = candidate.normal.dot(displacement.normalized()) < -1e-3F;
    if (is_in_the_way && (!best || rank(candidate) < rank(*best))) best = candidate;
    return 1;
  }
};

struct RayCallback : Filtered<btCollisionWorld::RayResultCallback> {
  using Filtered::Filtered;
  btScalar addSingleResult(btCollisionWorld::LocalRayResult& hit, bool is_world_normal) override {
    const btMatrix3x3& basis = hit.m_collisionObject->getWorldTransform().getBasis();
    return nearest.consider(hit.m_collisionObject, from + nearest.displacement * hit.m_hitFraction,
                            is_world_normal ? hit.m_hitNormalLocal : basis * hit.m_hitNormalLocal,
                            hit.m_hitFraction);
  }
  btVector3 from;
  NearestHit nearest;
};

struct SweepCallback : Filtered<btCollisionWorld::ConvexResultCallback> {
  using Filtered::Filtered;
  btScalar addSingleResult(btCollisionWorld::LocalConvexResult& hit, bool) override {
    return nearest.consider(hit.m_hitCollisionObject, hit.m_hitPointLocal, hit.m_hitNormalLocal,
                            hit.m_hitFraction);
  }
  NearestHit nearest;
};

struct OverlapCallback : Filtered<btCollisionWorld::ContactResultCallback> {
  using Filtered::Filtered;
  btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* a, int, int,
                           const btCollisionObjectWrapper* b, int, int) override {
    // The probe is the one that is no object.
    const bool is_first = a->getCollisionObject()->getUserPointer() == nullptr;
    if (point.getDistance() >= 0) return 0;
    found.push_back({&PhysicsObject::of((is_first ? b : a)->getCollisionObject()),
                     is_first ? point.getPositionWorldOnB() : point.getPositionWorldOnA(),
                     is_first ? point.m_normalWorldOnB : -point.m_normalWorldOnB,
                     point.getDistance()});
    return 0;
  }
  std::vector<QueryHit> found;
};

}  // namespace

std::optional<QueryHit> sweep(PhysicsWorld& world, const btConvexShape* shape,
                              const btVector3& from, const btVector3& displacement,
                              const ObjectFilter& filter) {
  if (displacement.length2() < 1e-12F) return std::nullopt;
  if (shape == nullptr) {
    RayCallback callback(filter);
    callback.from = from;
    callback.nearest.displacement = displacement;
    callback.m_flags = btTriangleRaycastCallback::kF_UseGjkConvexCastRaytest;
    world.bullet().rayTest(from, from + displacement, callback);
    return callback.nearest.best;
  }
  SweepCallback callback(filter);
  callback.nearest.displacement = displacement;
  const btMatrix3x3& upright = btMatrix3x3::getIdentity();
  world.bullet().convexSweepTest(shape, btTransform(upright, from),
                                 btTransform(upright, from + displacement), callback);
  return callback.nearest.best;
}

std::vector<QueryHit> overlaps(PhysicsWorld& world, btConvexShape& shape, const btTransform& at,
                               const ObjectFilter& filter) {
  btCollisionObject object;
  object.setCollisionShape(&shape);
  object.setWorldTransform(at);
  OverlapCallback callback(filter);
  world.bullet().contactTest(&object, callback);
  std::vector<QueryHit>& found = callback.found;
  std::ranges::stable_sort(found, {}, [](const QueryHit& each) {
    return std::pair(each.object->entity, each.distance);
  });
  found.erase(std::ranges::unique(found, {}, &QueryHit::object).begin(), found.end());
  return std::move(found);
}
