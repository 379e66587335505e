#pragma once

#include <map>
#include <string>
#include <string_view>

#include "holm/data/type.hpp"

namespace holm::detail {

/// The full name, "package.Name", of every registered type and of the structs and enums in them.
///
/// Namespaces are dropped. Only where that would give two one name does a nested struct or enum
/// keep the scope that its macro spelt: Door::State becomes Door_State.
class TypeNames {
 public:
  /// Throws std::logic_error if two still share a name.
  explicit TypeNames(std::string_view package, const Shape* state = nullptr);

  [[nodiscard]] const std::string& of(const Shape& shape) const { return names_.at(&shape); }

 private:
  std::map<const Shape*, std::string> names_;
};

}  // namespace holm::detail
