// Bullet's world, as a cache of the components. Each run first brings it up to them, so it does not
// matter whether the process is new, or a run was undone.
#pragma once

#include <map>
#include <vector>

#include "physics_object.hpp"

class PhysicsWorld {
 public:
  /// Adding more objects than this at once takes time worth saving.
  static constexpr std::size_t kBulkInsertSize = 1024;

  explicit PhysicsWorld(const Options& options);
  PhysicsWorld(const PhysicsWorld&) = delete;
  PhysicsWorld& operator=(const PhysicsWorld&) = delete;
  ~PhysicsWorld();

  /// Call these for all that has usable numbers, and then finish_sync().
  void sync(holm::Entity entity, const Transform& transform, const Collider& collider,
            const Body* body, bool is_child);
  void sync(holm::Entity entity, const Transform& transform, const Character& character);
  void finish_sync();

  void move(PhysicsObject& object, const Transform& transform);
  /// Null if it is not there, as with a size that is no number.
  PhysicsObject* find(holm::Entity entity);

  std::map<holm::Entity, PhysicsObject> objects;
  btDiscreteDynamicsWorld& bullet() { return bullet_; }

 private:
  struct Filter : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy* one, btBroadphaseProxy* other) const override;
  };

  void sync(holm::Entity entity, PhysicsObject::Kind kind, const Transform& transform,
            const Collider& collider, const Body& body);
  void add(PhysicsObject& object);
  void remove(PhysicsObject& object);
  void wake_around(const PhysicsObject& object);

  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_;
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld bullet_;
  Filter filter_;
  std::uint64_t sync_number_ = 1;
  std::size_t added_ = 0;                 ///< In this sync.
  std::vector<PhysicsObject*> deferred_;  ///< They have no rigid body until it ends.
};
