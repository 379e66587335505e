// From the reader's values to the world's.
#pragma once

#include <xxhash.h>

#include <tiles/placement.hpp>
#include <vector>

#include "types.hpp"

inline Pair pair_of(glm::dvec2 vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y)};
}

/// From pixels with Y down to units with Y up.
inline glm::dvec2 to_units(glm::dvec2 pixels, const Tilemap& settings) {
  return glm::dvec2(pixels.x, 0 - pixels.y) / double{settings.pixels_per_unit};
}

inline Transform transform_at(glm::dvec2 units, double clockwise = 0) {
  const Pair position = pair_of(units);
  return {.position = {position[0], position[1], 0},
          .rotation = {0, 0, static_cast<float>(0 - clockwise)}};
}

inline holm::List<Property> listed(const tiled::Properties& properties) {
  std::vector<Property> list;
  for (const tiled::Property& each : properties) list.push_back({each.name, each.value});
  return list;
}

inline bool flag_of(const tiled::Properties& properties, const std::string& name, bool absent) {
  const tiled::Property* found = tiled::find(properties, name);
  return found == nullptr ? absent : found->value == "true";
}

/// It is the same in every build, since saves keep it.
class Digest {
 public:
  template <class... Values>
  Digest& add(const Values&... values) {
    (add_one(values), ...);
    return *this;
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  /// A value is text, or has no padding.
  template <class Value>
  void add_one(const Value& value) {
    if constexpr (std::convertible_to<Value, std::string_view>) {
      const std::string_view text = value;
      value_ = XXH3_64bits_withSeed(text.data(), text.size(), value_);
    } else {
      value_ = XXH3_64bits_withSeed(&value, sizeof(value), value_);
    }
  }

  std::uint64_t value_ = 0;
};
