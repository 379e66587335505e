// Bullet's world, as a cache of the components. Each run first brings it up to them, so it does not
// matter whether the process is new, or a run was undone.
#pragma once

#include <btBulletDynamicsCommon.h>

#include <deps/transform.hpp>
#include <holm/holm.hpp>
#include <map>
#include <memory>
#include <optional>
#include <transform/pose.hpp>
#include <vector>

#include "types.hpp"

using deps::transform::Global;
using deps::transform::Transform;

inline btVector3 to_bullet(const Triple& from) { return {from[0], from[1], from[2]}; }
inline Triple from_bullet(const btVector3& from) { return {from.x(), from.y(), from.z()}; }

/// A character's capsule is this much thinner than it says, and keeps that far from things.
inline constexpr float kSkin = 0.02F;

struct Thing {
  enum class Kind { kFixed, kKinematic, kDynamic, kCharacter };

  holm::Entity entity;
  Kind kind = Kind::kFixed;
  /// What it was made from, or last gave back.
  Transform place;
  Collider collider;
  Body body;

  std::unique_ptr<btConvexShape> shape;
  std::unique_ptr<btRigidBody> rigid;
  std::uint64_t census = 0;

  static const Thing& of(const btCollisionObject* object) {
    return *static_cast<const Thing*>(object->getUserPointer());
  }
  [[nodiscard]] bool meets(const Thing& other) const {
    return this != &other && (collider.layers & other.collider.mask) != 0 &&
           (collider.mask & other.collider.layers) != 0;
  }
  [[nodiscard]] btVector3 centre_offset() const {
    return to_bullet(collider.offset) * to_bullet(place.scale);
  }
  [[nodiscard]] btTransform centre() const;
  /// Where Bullet has it now.
  [[nodiscard]] Transform simulated_place() const;
};

class Space {
 public:
  /// Adding more things than this at once takes time worth saving.
  static constexpr std::size_t kMany = 1024;

  explicit Space(const Options& options);
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;
  ~Space();

  /// Call these for all that has usable numbers, and then drop_the_rest().
  void note(holm::Entity entity, const Transform& place, const Collider& collider, const Body* body,
            bool is_child);
  void note(holm::Entity entity, const Transform& place, const Character& character);
  void drop_the_rest();

  void move(Thing& thing, const Transform& place);
  /// Null if it is not there, as with a size that is no number.
  Thing* find(holm::Entity entity);

  std::map<holm::Entity, Thing> things;
  btDiscreteDynamicsWorld& world() { return world_; }

 private:
  struct Filter : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy* one, btBroadphaseProxy* other) const override;
  };

  void note(holm::Entity entity, Thing::Kind kind, const Transform& place, const Collider& collider,
            const Body& body);
  void add(Thing& thing);
  void remove(Thing& thing);
  void wake_around(const Thing& thing);

  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_;
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_;
  Filter filter_;
  std::uint64_t census_ = 1;
  std::size_t added_ = 0;         ///< In this census.
  std::vector<Thing*> deferred_;  ///< They have no rigid body until it ends.
};
