#include <stdexcept>

#include "character_controller.hpp"
#include "contacts.hpp"
#include "queries.hpp"
#include "validation.hpp"

namespace {

/// With `Access`, a run says whether it may change objects.
template <template <class> class Access>
struct Queries {
  using Solids = holm::Query<Access<Transform>, holm::Optional<const Global>, const Collider,
                             holm::Optional<Access<Body>>, holm::Without<Character>>;
  using Characters = holm::Query<Access<Transform>, Access<Character>>;
};
using Writing = Queries<std::type_identity_t>;
using Reading = Queries<std::add_const_t>;

void sync_world(PhysicsWorld& world, auto solids, auto characters) {
  solids.each([&](holm::Entity entity, const Transform& own, const Global* global,
                  const Collider& collider, const Body* body) {
    const Transform transform = transform::placed(own, global);
    if (!has_usable_numbers(entity, transform, collider, body)) return;
    world.sync(entity, transform, collider, body, global != nullptr);
  });
  characters.each([&](holm::Entity entity, const Transform& transform, const Character& character) {
    if (has_usable_numbers(entity, transform, character)) world.sync(entity, transform, character);
  });
  world.finish_sync();
}

void move_kinematic(PhysicsWorld& world, PhysicsObject& object, Transform& transform, float dt) {
  const glm::vec3 spin = glm::radians(transform::vec(object.body.spin)) * dt;
  transform.position =
      from_bullet(to_bullet(transform.position) + to_bullet(object.body.velocity) * dt);
  if (const float angle = glm::length(spin); angle > 0) {
    transform.rotation = transform::degrees(glm::angleAxis(angle, spin / angle) *
                                            transform::turn(transform.rotation));
  }
  world.move(object, transform);
}

void advance(PhysicsWorld& world, Writing::Solids solids, Writing::Characters characters,
             float dt) {
  const auto each_body = [&](PhysicsObject::Kind kind, auto visit) {
    solids.each([&](holm::Entity entity, Transform& transform, const Global* global,
                    const Collider&, Body* body) {
      PhysicsObject* object = body != nullptr && global == nullptr ? world.find(entity) : nullptr;
      if (object != nullptr && object->kind == kind) visit(*object, transform, *body);
    });
  };
  each_body(PhysicsObject::Kind::kKinematic,
            [&](PhysicsObject& object, Transform& transform, Body&) {
              move_kinematic(world, object, transform, dt);
            });
  characters.each([&](holm::Entity entity, Transform& transform, Character& character) {
    if (PhysicsObject* object = world.find(entity))
      move_character(world, *object, character, transform, dt);
  });
  world.bullet().stepSimulation(dt, 0);
  each_body(PhysicsObject::Kind::kDynamic,
            [&](PhysicsObject& object, Transform& transform, Body& body) {
              body.velocity = from_bullet(object.rigid->getLinearVelocity());
              body.spin = from_bullet(object.rigid->getAngularVelocity() * SIMD_DEGS_PER_RAD);
              object.body = body;
              if (!object.rigid->isActive()) return;
              transform = object.transform = object.simulated_transform();
              world.bullet().updateSingleAabb(object.rigid.get());
            });
}

Hit cast_ray(PhysicsWorld& world, const Ray& ray) {
  const btVector3 origin = to_bullet(ray.origin);
  const btVector3 displacement =
      to_bullet(ray.direction).normalized() * std::clamp(ray.length, 0.0F, 1e5F);
  if (!std::isfinite(origin.length2() + displacement.length2() + ray.radius)) return {};
  const btSphereShape sphere(ray.radius);
  const std::optional<QueryHit> hit = sweep(world, ray.radius > 0 ? &sphere : nullptr, origin,
                                            displacement, [&](const PhysicsObject& object) {
                                              return object.entity != ray.ignore &&
                                                     (object.collider.layers & ray.mask) != 0 &&
                                                     (ray.triggers || !object.collider.trigger);
                                            });
  if (!hit) return {};
  return {hit->object->entity, from_bullet(hit->point), from_bullet(hit->normal), hit->distance};
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const auto options = plugin.options<Options>();
  if (!std::isfinite(to_bullet(options.gravity).length2())) {
    throw std::invalid_argument("gravity must be three numbers; change it in [options.physics]");
  }
  static std::unique_ptr<PhysicsWorld> world;

  // Hooks have more time than a run. A small world waits for what the start hooks add to it.
  const auto build = [options](Reading::Solids solids, Reading::Characters characters) {
    world = std::make_unique<PhysicsWorld>(options);
    if (solids.count() > PhysicsWorld::kBulkInsertSize) sync_world(*world, solids, characters);
  };
  plugin.create(build);
  plugin.reset(build);
  plugin.system("step", {.stage = "physics"},
                [options](holm::Context& ctx, Writing::Solids solids,
                          Writing::Characters characters, holm::Resource<Contacts> contacts,
                          holm::Writer<Touched> touched, holm::Writer<Parted> parted) {
                  if (options.exact) world = std::make_unique<PhysicsWorld>(options);
                  sync_world(*world, solids, characters);
                  advance(*world, solids, characters, ctx.dt());
                  report_contacts(*world, *contacts, touched, parted);
                });
  plugin.system("cast", {.tick = holm::Manual()},
                [](const Ray& ray, holm::Context& ctx, Reading::Solids solids,
                   Reading::Characters characters) {
                  if (ctx.argument_index() == 0) sync_world(*world, solids, characters);
                  return cast_ray(*world, ray);
                });
}
