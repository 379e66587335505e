#include <stdexcept>

#include "contacts.hpp"
#include "validation.hpp"
#include "queries.hpp"
#include "character_controller.hpp"

namespace {

/// With `Access`, a run says whether it may change things.
template <template <class> class Access>
struct Members {
  using Solids = holm::Query<Access<Transform>, holm::Optional<const Global>, const Collider,
                             holm::Optional<Access<Body>>, holm::Without<Character>>;
  using Characters = holm::Query<Access<Transform>, Access<Character>>;
};
using Writing = Members<std::type_identity_t>;
using Reading = Members<std::add_const_t>;

void catch_up(Space& space, auto solids, auto characters) {
  solids.each([&](holm::Entity entity, const Transform& own, const Global* global,
                  const Collider& collider, const Body* body) {
    const Transform place = transform::placed(own, global);
    if (!has_usable_numbers(entity, place, collider, body)) return;
    space.note(entity, place, collider, body, global != nullptr);
  });
  characters.each([&](holm::Entity entity, const Transform& place, const Character& character) {
    if (has_usable_numbers(entity, place, character)) space.note(entity, place, character);
  });
  space.drop_the_rest();
}

void lead(Space& space, Thing& thing, Transform& place, float dt) {
  const glm::vec3 spin = glm::radians(transform::vec(thing.body.spin)) * dt;
  place.position = from_bullet(to_bullet(place.position) + to_bullet(thing.body.velocity) * dt);
  if (const float angle = glm::length(spin); angle > 0) {
    place.rotation =
        transform::degrees(glm::angleAxis(angle, spin / angle) * transform::turn(place.rotation));
  }
  space.move(thing, place);
}

void advance(Space& space, Writing::Solids solids, Writing::Characters characters, float dt) {
  const auto each_body = [&](Thing::Kind kind, auto visit) {
    solids.each([&](holm::Entity entity, Transform& place, const Global* global, const Collider&,
                    Body* body) {
      Thing* thing = body != nullptr && global == nullptr ? space.find(entity) : nullptr;
      if (thing != nullptr && thing->kind == kind) visit(*thing, place, *body);
    });
  };
  each_body(Thing::Kind::kKinematic,
            [&](Thing& thing, Transform& place, Body&) { lead(space, thing, place, dt); });
  characters.each([&](holm::Entity entity, Transform& place, Character& character) {
    if (Thing* thing = space.find(entity)) walk(space, *thing, character, place, dt);
  });
  space.world().stepSimulation(dt, 0);
  each_body(Thing::Kind::kDynamic, [&](Thing& thing, Transform& place, Body& body) {
    body.velocity = from_bullet(thing.rigid->getLinearVelocity());
    body.spin = from_bullet(thing.rigid->getAngularVelocity() * SIMD_DEGS_PER_RAD);
    thing.body = body;
    if (!thing.rigid->isActive()) return;
    place = thing.place = thing.simulated_place();
    space.world().updateSingleAabb(thing.rigid.get());
  });
}

Hit cast_ray(Space& space, const Ray& ray) {
  const btVector3 origin = to_bullet(ray.origin);
  const btVector3 way = to_bullet(ray.direction).normalized() * std::clamp(ray.length, 0.0F, 1e5F);
  if (!std::isfinite(origin.length2() + way.length2() + ray.radius)) return {};
  const btSphereShape ball(ray.radius);
  const std::optional<Touch> touch =
      sweep(space, ray.radius > 0 ? &ball : nullptr, origin, way, [&](const Thing& thing) {
        return thing.entity != ray.ignore && (thing.collider.layers & ray.mask) != 0 &&
               (ray.triggers || !thing.collider.trigger);
      });
  if (!touch) return {};
  return {touch->thing->entity, from_bullet(touch->point), from_bullet(touch->normal),
          touch->distance};
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const auto options = plugin.options<Options>();
  if (!std::isfinite(to_bullet(options.gravity).length2())) {
    throw std::invalid_argument("gravity must be three numbers; change it in [options.physics]");
  }
  static std::unique_ptr<Space> space;

  // Hooks have more time than a run. A small world waits for what the start hooks add to it.
  const auto build = [options](Reading::Solids solids, Reading::Characters characters) {
    space = std::make_unique<Space>(options);
    if (solids.count() > Space::kMany) catch_up(*space, solids, characters);
  };
  plugin.create(build);
  plugin.reset(build);
  plugin.system("step", {.stage = "physics"},
                [options](holm::Context& ctx, Writing::Solids solids,
                          Writing::Characters characters, holm::Resource<Contacts> contacts,
                          holm::Writer<Touched> touched, holm::Writer<Parted> parted) {
                  if (options.exact) space = std::make_unique<Space>(options);
                  catch_up(*space, solids, characters);
                  advance(*space, solids, characters, ctx.dt());
                  report_contacts(*space, *contacts, touched, parted);
                });
  plugin.system("cast", {.tick = holm::Manual()},
                [](const Ray& ray, holm::Context& ctx, Reading::Solids solids,
                   Reading::Characters characters) {
                  if (ctx.argument_index() == 0) catch_up(*space, solids, characters);
                  return cast_ray(*space, ray);
                });
}
