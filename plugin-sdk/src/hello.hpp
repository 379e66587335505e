#pragma once

#include <string_view>

#include "holm/type.hpp"

namespace holm::v1 {
class Hello;
class Shape;
}  // namespace holm::v1

namespace holm::detail {

class TypeNames;

/// A shape without what only labels it: the names of types and enumerators, attributes and
/// former names.
void describe_layout(const Shape& shape, v1::Shape& message);

/// Adds the registered types to `hello`, as the package's own or as imports. One build gives the
/// same bytes at every start.
void describe_types(std::string_view package, const TypeNames& names, v1::Hello& hello);

}  // namespace holm::detail
