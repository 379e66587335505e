// Ray casts, sweeps and overlap tests. Ties go to the lower entity, so an answer depends on the
// components alone, and not on the order in which Bullet came to know them.
#pragma once

#include <functional>
#include <vector>

#include "physics_world.hpp"

struct QueryHit {
  const PhysicsObject* object;
  btVector3 point;
  btVector3 normal;  ///< Out of the object.
  float distance;    ///< How far the probe went; for an overlap, below 0.
};

using ObjectFilter = std::function<bool(const PhysicsObject&)>;

/// The first object on the way. With no shape, the probe is a point.
std::optional<QueryHit> sweep(PhysicsWorld& world, const btConvexShape* shape,
                              const btVector3& from, const btVector3& displacement,
                              const ObjectFilter& filter);

/// The deepest point of each object that the shape overlaps, in order of entity.
std::vector<QueryHit> overlaps(PhysicsWorld& world, btConvexShape& shape, const btTransform& at,
                               const ObjectFilter& filter);
