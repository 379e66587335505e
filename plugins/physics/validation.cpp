#include "validation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>

namespace {

void report_number(holm::Entity entity, const char* field, float number) {
  constexpr std::size_t kMaxReported = 20;
  static std::set<holm::Entity> reported;
  if (reported.size() > kMaxReported || !reported.insert(entity).second) return;
  if (reported.size() > kMaxReported) {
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

bool has_usable_numbers(holm::Entity entity, const Transform& transform, const Collider& collider,
                        const Body* body) {
  const RangeCheck in_range{entity};
  return in_range("Transform.position", transform.position) &&
         in_range("Transform.rotation", transform.rotation) &&
         in_range("Transform.scale", transform.scale) && in_range("Collider.size", collider.size) &&
         in_range("Collider.offset", collider.offset) &&
         in_range("Collider.friction", collider.friction) &&
         in_range("Collider.bounce", collider.bounce) &&
         (body == nullptr ||
          (in_range("Body.velocity", body->velocity) && in_range("Body.spin", body->spin) &&
           in_range("Body.mass", body->mass) &&
           in_range("Body.gravity_scale", body->gravity_scale) &&
           in_range("Body.damping", body->damping)));
}

bool has_usable_numbers(holm::Entity entity, const Transform& transform,
                        const Character& character) {
  const RangeCheck in_range{entity};
  return in_range("Transform.position", transform.position) &&
         in_range("Character.velocity", character.velocity) &&
         in_range("Character.radius", character.radius) &&
         in_range("Character.height", character.height) &&
         in_range("Character.step_height", character.step_height) &&
         in_range("Character.steepest", character.steepest) &&
         in_range("Character.gravity_scale", character.gravity_scale);
}
