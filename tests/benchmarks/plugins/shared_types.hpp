// Each workload's source is built twice. With FIRST it is the package "p0", which declares the
// types that all use, and without it is any of the others, which import them.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <holm/holm.hpp>
#include <string>

#include "tests/benchmarks/workloads/rules.hpp"

#ifdef FIRST
#define SHARED(role, T, ...) HOLM_DETAIL_IMPORT(role, #T, T, __VA_ARGS__)
#else
#define SHARED(role, T, ...) HOLM_DETAIL_IMPORT(role, "p0." #T, T, __VA_ARGS__)
#endif

namespace rules {

struct Target {
  holm::Entity entity;
};

SHARED(kComponent, Position, x, y, z);
SHARED(kComponent, Velocity, x, y, z);
SHARED(kComponent, Timer, ticks, seconds, luck);
SHARED(kComponent, Health, now, most, state);
SHARED(kComponent, Sprite, glyph);
SHARED(kComponent, Target, entity);
SHARED(kResource, Canvas, cells);

/// A variable that harness/holm_engine.cpp sets.
inline std::uint32_t setting(const char* name) { return std::stoul(std::getenv(name)); }

/// The n of the package "pn".
inline int number_of(const holm::Plugin& plugin) {
  return std::stoi(std::string(plugin.name().substr(1)));
}

inline void draw_all(holm::Query<const Position, const Sprite> all, holm::Resource<Canvas> world) {
  Canvas& canvas = *world = {};
  all.each([&](const Position& position, const Sprite& sprite) { draw(canvas, position, sprite); });
}

}  // namespace rules
