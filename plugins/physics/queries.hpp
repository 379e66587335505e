// Questions about where things are. Ties go to the lower entity, so an answer depends on the
// components alone, and not on the order in which Bullet came to know them.
#pragma once

#include <functional>
#include <vector>

#include "physics_world.hpp"

struct Touch {
  const Thing* thing;
  btVector3 point;
  btVector3 normal;  ///< Out of the thing.
  float distance;    ///< How far the probe went; for an overlap, below 0.
};

using Wanted = std::function<bool(const Thing&)>;

/// The first thing on the way. With no shape, the probe is a point.
std::optional<Touch> sweep(Space& space, const btConvexShape* shape, const btVector3& from,
                           const btVector3& way, const Wanted& wanted);

/// The deepest point of each thing that the shape overlaps, in order of entity.
std::vector<Touch> overlaps(Space& space, btConvexShape& shape, const btTransform& at,
                            const Wanted& wanted);
