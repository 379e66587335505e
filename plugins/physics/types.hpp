// What the package shows to others. docs/space.md describes it.
#pragma once

#include <array>
#include <cstdint>
#include <holm/holm.hpp>

using Triple = std::array<float, 3>;

struct Options {
  Triple gravity = {0, -9.8F, 0};
  bool exact = false;  ///< Bullet keeps nothing from one tick to the next.
};
HOLM_OPTIONS(Options, gravity, exact);

enum class Shape : std::uint8_t { cube, sphere, cylinder, cone, capsule };
HOLM_ENUM(Shape, cube, sphere, cylinder, cone, capsule);

/// By default, just as large as the renderer's shape of that name.
struct Collider {
  Shape shape = Shape::cube;
  bool trigger = false;
  Triple size = {1, 1, 1};  ///< The Transform's scale applies to this and to the offset.
  Triple offset = {};
  float friction = 0.7F;
  float bounce = 0;
  std::uint32_t layers = 1;
  std::uint32_t mask = ~0U;

  bool operator==(const Collider&) const = default;
};
HOLM_COMPONENT(Collider, shape, trigger, size, offset, friction, bounce, layers, mask);

struct Body {
  Triple velocity = {};
  Triple spin = {};  ///< Degrees in a second, about the world's axes.
  float mass = 1;
  float gravity_scale = 1;
  float damping = 0.05F;
  bool kinematic = false;  ///< It keeps its velocity and spin, whatever it meets.
  bool upright = false;

  bool operator==(const Body&) const = default;
};
HOLM_COMPONENT(Body, velocity, spin, mass, gravity_scale, damping, kinematic, upright);

/// An upright capsule with its feet at the Transform's position.
struct Character {
  Triple velocity = {};  ///< Others set it. Gravity, floors and ceilings change its Y.
  float radius = 0.4F;
  float height = 1.8F;
  float step_height = 0.35F;
  float steepest = 50;  ///< The slope that it can stand on, in degrees.
  float gravity_scale = 2;
  std::uint32_t layers = 1;
  std::uint32_t mask = ~0U;
  holm::Entity ground = {};  ///< What it stands on; null in the air.
};
HOLM_COMPONENT(Character, velocity, radius, height, step_height, steepest, gravity_scale, layers,
               mask, ground);

/// `a` is the trigger if one is, and else the lower entity.
struct Touched {
  holm::Entity a = {};
  holm::Entity b = {};
  bool trigger = false;
  Triple point = {};
  Triple normal = {};  ///< From b to a.
};
HOLM_EVENT(Touched, a, b, trigger, point, normal);

struct Parted {
  holm::Entity a = {};
  holm::Entity b = {};
  bool trigger = false;
};
HOLM_EVENT(Parted, a, b, trigger);

struct Contact {
  holm::Entity a = {};
  holm::Entity b = {};
  bool trigger = false;

  auto operator<=>(const Contact&) const = default;
};
HOLM_STRUCT(Contact, a, b, trigger);

/// Those that have had a Touched and no Parted, in order. So a restart repeats no event.
struct Contacts {
  holm::List<Contact> all = {};
};
HOLM_RESOURCE(Contacts, all);

struct Ray {
  Triple origin = {};
  Triple direction = {0, 0, -1};
  float length = 1000;
  float radius = 0;  ///< Above 0, a sphere is swept.
  std::uint32_t mask = ~0U;
  holm::Entity ignore = {};
  bool triggers = false;
};
HOLM_MESSAGE(Ray, origin, direction, length, radius, mask, ignore, triggers);

struct Hit {
  holm::Entity entity = {};  ///< Null for a miss.
  Triple point = {};
  Triple normal = {};
  float distance = 0;
};
HOLM_MESSAGE(Hit, entity, point, normal, distance);
