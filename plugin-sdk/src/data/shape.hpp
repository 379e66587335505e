#pragma once

#include <string_view>

#include "holm/data/type.hpp"

namespace holm::v1 {
class Hello;
class Shape;
class Type;
}  // namespace holm::v1

namespace holm::detail {

class TypeNames;

/// A shape with the names of its fields and enumerators, and no other label.
void describe_layout(const Shape& shape, v1::Shape& message);

/// The struct that a load hook takes.
void describe_state(std::string_view package, const Shape& shape, v1::Type& message);

/// Adds the registered types to `hello`, as the package's own or as imports. One build gives the
/// same bytes at every start.
void describe_types(std::string_view package, const TypeNames& names, v1::Hello& hello);

}  // namespace holm::detail
