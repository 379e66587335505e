// Shows the sky from above. The other packages know nothing of it.
#include <cmath>
#include <deps/flock.hpp>
#include <deps/hunt.hpp>
#include <deps/motion.hpp>
#include <deps/renderer.hpp>
#include <deps/transform.hpp>
#include <holm/holm.hpp>

using deps::motion::Position;
using deps::motion::Velocity;
using deps::renderer::Material;
using deps::renderer::Mesh;
using deps::transform::Transform;

static void dress(
    holm::Query<holm::With<Velocity>, holm::Without<Mesh>, holm::Optional<const deps::hunt::Hawk>>
        bare,
    holm::Commands& commands) {
  bare.each([&](holm::Entity flyer, const deps::hunt::Hawk* hawk) {
    const Transform bird{.scale = {1.1F, 1, 2.6F}};
    const Transform larger{.position = {0, 1, 0}, .scale = {11, 1, 16}};
    commands.add(flyer, hawk != nullptr ? larger : bird,
                 Mesh{.shape = deps::renderer::Shape::triangle, .casts_shadow = false},
                 Material{.color = {1, 0.3F, 0.2F, 1}, .unlit = true});
  });
}

// Within a third of a degree, and unlike std::atan2 it vectorises.
static float degrees_to(float x, float y) {
  const float slope = (std::abs(y) - std::abs(x)) / (std::abs(y) + std::abs(x) + 1e-9F);
  const float quarter = 45 + slope * (56.25F - 11.25F * slope * slope);
  return std::copysign(x < 0 ? 180 - quarter : quarter, y);
}

static void pose(holm::Query<const Position, const Velocity, Transform> flyers) {
  flyers.each([](const Position& position, const Velocity& velocity, Transform& place) {
    place.position[0] = position.x;
    place.position[2] = position.y;
    place.rotation[1] = degrees_to(-velocity.y, -velocity.x);
  });
}

// Birds that fly the same way have the same colour, so flocks stand out.
static void tint(holm::Resource<const deps::flock::Flock> flock,
                 holm::Query<const Velocity, Material, holm::With<deps::flock::Bird>> birds) {
  birds.each([speed = flock->speed](const Velocity& velocity, Material& material) {
    material.color = {0.5F + 0.3F * velocity.x / speed, 0.72F + 0.22F * velocity.y / speed,
                      0.85F - 0.15F * velocity.x / speed, 1};
  });
}

HOLM_PLUGIN(plugin) {
  plugin.start([](holm::Resource<const deps::motion::Sky> sky,
                  holm::Resource<deps::renderer::Environment> environment,
                  holm::Commands& commands) {
    environment->sky = environment->horizon = {0.04F, 0.06F, 0.12F};
    commands.spawn(Transform{{sky->size / 2, 10, sky->size / 2}, {-90, 0, 0}},
                   deps::renderer::Camera{.projection = deps::renderer::Projection::orthographic,
                                          .height = sky->size * 9 / 16});
  });
  plugin.system("dress", {.after = {"flock.hatch"}}, dress);
  plugin.system("pose", {.stage = "cleanup"}, pose);
  plugin.system("tint", {.tick = holm::Fixed(6), .stage = "cleanup"}, tint);
}
