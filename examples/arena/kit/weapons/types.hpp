#pragma once

#include <array>
#include <cstdint>
#include <holm/holm.hpp>

struct Weapon {
  holm::String id = {};
  holm::String name = {};
  std::uint32_t level = 0;
  float ready_at = 0;  ///< On its arsenal's clock.
};
HOLM_STRUCT(Weapon, id, name, level, ready_at);

struct Arsenal {
  holm::List<Weapon> weapons = {};
  float power = 1;
  float haste = 1;
  float clock = 0;  ///< Seconds of play, times the haste.
};
HOLM_COMPONENT(Arsenal, weapons, power, haste, clock);

/// A disc that hurts each enemy in it, once.
struct Shot {
  std::array<float, 2> velocity = {};
  float orbit = 0;                ///< Radians in a second, around its owner.
  std::array<float, 2> arm = {};  ///< From its owner, if it orbits.
  float radius = 0.5F;
  float growth = 0;  ///< Of the radius, in a second.
  float life = 1;
  float push = 4;
  std::uint32_t hits = 1'000'000;  ///< It is spent after so many.
  float damage = 0;
  holm::Entity owner = {};
  holm::List<holm::Entity> struck = {};  ///< In order.
};
HOLM_COMPONENT(Shot, velocity, orbit, arm, radius, growth, life, push, hits, damage, owner, struck);
