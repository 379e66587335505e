#pragma once

#include <string_view>

namespace holm::v1 {
class Hello;
}

namespace holm::detail {

class TypeNames;

/// Adds the registered types to `hello`, as the package's own or as imports. One build gives the
/// same bytes at every start.
void describe_types(std::string_view package, const TypeNames& names, v1::Hello& hello);

}  // namespace holm::detail
