#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holm/type.hpp"

namespace holm::v1 {
class Shape;
class Welcome;
}  // namespace holm::v1

namespace holm::detail {

/// Every type of the game, by id.
class Catalogue {
 public:
  /// The descriptions point into `welcome`, which must outlive them.
  Catalogue(std::string_view package, const v1::Welcome& welcome);
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  [[nodiscard]] const std::string& package() const { return package_; }
  [[nodiscard]] std::span<const Type> types() const { return types_; }
  [[nodiscard]] const Type* find(std::string_view name) const;

  /// Throws std::logic_error if the game has no such type.
  [[nodiscard]] std::uint32_t id_of(std::string_view name) const;

 private:
  const Shape* read_shape(const v1::Shape& message);
  template <class Message>
  std::span<const Attribute> read_attributes(const Message& message);

  std::string package_;
  std::vector<Type> types_;
  // What the descriptions point at. A deque never moves its elements.
  std::deque<Shape> shapes_;
  std::deque<std::vector<Field>> fields_;
  std::deque<std::vector<Enumerator>> enumerators_;
  std::deque<std::vector<Attribute>> attributes_;
};

}  // namespace holm::detail
