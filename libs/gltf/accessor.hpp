#pragma once

#include <cstdint>
#include <vector>

#include "libs/gltf/document.hpp"

namespace holm::gltf {

/// A typed list of elements. Its reader counts the memory first, with Document::reserve().
class Accessor {
 public:
  Accessor(Document& document, const Property& index);

  [[nodiscard]] std::size_t count() const { return count_; }
  /// The numbers in one element.
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] const Property& json() const { return json_; }
  /// What a stored number is divided by: 1, unless the accessor is normalised.
  [[nodiscard]] float unit() const;

  /// The numbers of all elements, which need not be finite.
  [[nodiscard]] std::vector<float> floats() const;
  /// Refuses any other width, and numbers that are not finite.
  [[nodiscard]] std::vector<float> finite_floats(std::size_t width) const;
  [[nodiscard]] std::vector<std::uint32_t> indices() const;

 private:
  template <class Number>
  std::vector<Number> read() const;

  Document& document_;
  Property json_;
  std::size_t count_;
  std::size_t width_;
};

void require_finite(const std::vector<float>& numbers, const Property& accessor);

}  // namespace holm::gltf
