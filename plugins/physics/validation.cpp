#include "validation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>

namespace {

void report_number(holm::Entity entity, const char* field, float number) {
  constexpr std::size_t kMaxNamed = 20;
  static std::set<holm::Entity> named;
  if (named.size() > kMaxNamed || !named.insert(entity).second) return;
  if (named.size() > kMaxNamed) {
    std::puts("more entities are left out of physics, and are not named");
    return;
  }
  std::printf(
      "the entity %uv%u is left out of physics while its %s has %g; it takes numbers from -1e7 to "
      "1e7\n",
      entity.index(), entity.generation(), field, std::isnan(number) ? NAN : number);
}

struct RangeCheck {
  holm::Entity entity;

  // Past this, a float cannot tell a step from none. NaN fails the comparison too.
  bool operator()(const char* field, float number) const {
    if (std::abs(number) <= 1e7F) return true;
    report_number(entity, field, number);
    return false;
  }
  bool operator()(const char* field, const Triple& numbers) const {
    return std::ranges::all_of(numbers, [&](float number) { return (*this)(field, number); });
  }
};

}  // namespace

bool has_usable_numbers(holm::Entity entity, const Transform& place, const Collider& collider,
                        const Body* body) {
  const RangeCheck fits{entity};
  return fits("Transform.position", place.position) && fits("Transform.rotation", place.rotation) &&
         fits("Transform.scale", place.scale) && fits("Collider.size", collider.size) &&
         fits("Collider.offset", collider.offset) && fits("Collider.friction", collider.friction) &&
         fits("Collider.bounce", collider.bounce) &&
         (body == nullptr ||
          (fits("Body.velocity", body->velocity) && fits("Body.spin", body->spin) &&
           fits("Body.mass", body->mass) && fits("Body.gravity_scale", body->gravity_scale) &&
           fits("Body.damping", body->damping)));
}

bool has_usable_numbers(holm::Entity entity, const Transform& place, const Character& character) {
  const RangeCheck fits{entity};
  return fits("Transform.position", place.position) &&
         fits("Character.velocity", character.velocity) &&
         fits("Character.radius", character.radius) && fits("Character.height", character.height) &&
         fits("Character.step_height", character.step_height) &&
         fits("Character.steepest", character.steepest) &&
         fits("Character.gravity_scale", character.gravity_scale);
}
