#include "queries.hpp"

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include <algorithm>

namespace {

template <class Callback>
struct Choosy : Callback {
  explicit Choosy(const Wanted& its_wish) : wanted(its_wish) {}
  bool needsCollision(btBroadphaseProxy* proxy) const override {
    return wanted(Thing::of(static_cast<const btCollisionObject*>(proxy->m_clientObject)));
  }
  const Wanted& wanted;
};

struct Nearest {
  btVector3 way;
  std::optional<Touch> best = {};

  /// Returns 1, so that Bullet goes on to offer all others.
  float offer(const btCollisionObject* object, const btVector3& point, const btVector3& normal,
              float fraction) {
    const Touch touch{&Thing::of(object), point, normal.normalized(), fraction * way.length()};
    const auto rank = [](const Touch& each) {
      return std::pair(each.distance, each.thing->entity);
    };
    const bool is_in_the_way = touch.normal.dot(way.normalized()) < -1e-3F;
    if (is_in_the_way && (!best || rank(touch) < rank(*best))) best = touch;
    return 1;
  }
};

struct RayProbe : Choosy<btCollisionWorld::RayResultCallback> {
  using Choosy::Choosy;
  btScalar addSingleResult(btCollisionWorld::LocalRayResult& hit, bool is_world_normal) override {
    const btMatrix3x3& basis = hit.m_collisionObject->getWorldTransform().getBasis();
    return nearest.offer(hit.m_collisionObject, from + nearest.way * hit.m_hitFraction,
                         is_world_normal ? hit.m_hitNormalLocal : basis * hit.m_hitNormalLocal,
                         hit.m_hitFraction);
  }
  btVector3 from;
  Nearest nearest;
};

struct ShapeProbe : Choosy<btCollisionWorld::ConvexResultCallback> {
  using Choosy::Choosy;
  btScalar addSingleResult(btCollisionWorld::LocalConvexResult& hit, bool) override {
    return nearest.offer(hit.m_hitCollisionObject, hit.m_hitPointLocal, hit.m_hitNormalLocal,
                         hit.m_hitFraction);
  }
  Nearest nearest;
};

struct OverlapProbe : Choosy<btCollisionWorld::ContactResultCallback> {
  using Choosy::Choosy;
  btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* a, int, int,
                           const btCollisionObjectWrapper* b, int, int) override {
    // The probe is the one that is no thing.
    const bool is_first = a->getCollisionObject()->getUserPointer() == nullptr;
    if (point.getDistance() >= 0) return 0;
    found.push_back({&Thing::of((is_first ? b : a)->getCollisionObject()),
                     is_first ? point.getPositionWorldOnB() : point.getPositionWorldOnA(),
                     is_first ? point.m_normalWorldOnB : -point.m_normalWorldOnB,
                     point.getDistance()});
    return 0;
  }
  std::vector<Touch> found;
};

}  // namespace

std::optional<Touch> sweep(Space& space, const btConvexShape* shape, const btVector3& from,
                           const btVector3& way, const Wanted& wanted) {
  if (way.length2() < 1e-12F) return std::nullopt;
  if (shape == nullptr) {
    RayProbe probe(wanted);
    probe.from = from;
    probe.nearest.way = way;
    probe.m_flags = btTriangleRaycastCallback::kF_UseGjkConvexCastRaytest;
    space.world().rayTest(from, from + way, probe);
    return probe.nearest.best;
  }
  ShapeProbe probe(wanted);
  probe.nearest.way = way;
  const btMatrix3x3& upright = btMatrix3x3::getIdentity();
  space.world().convexSweepTest(shape, btTransform(upright, from), btTransform(upright, from + way),
                                probe);
  return probe.nearest.best;
}

std::vector<Touch> overlaps(Space& space, btConvexShape& shape, const btTransform& at,
                            const Wanted& wanted) {
  btCollisionObject object;
  object.setCollisionShape(&shape);
  object.setWorldTransform(at);
  OverlapProbe probe(wanted);
  space.world().contactTest(&object, probe);
  std::vector<Touch>& found = probe.found;
  std::ranges::stable_sort(
      found, {}, [](const Touch& each) { return std::pair(each.thing->entity, each.distance); });
  found.erase(std::ranges::unique(found, {}, &Touch::thing).begin(), found.end());
  return std::move(found);
}
