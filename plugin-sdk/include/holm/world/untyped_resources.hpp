// Resources that the plugin was not compiled against.
#pragma once

#include <span>
#include <string>

#include "holm/system/detail/parameter.hpp"
#include "holm/world/term.hpp"
#include "holm/world/value.hpp"

namespace holm {

/// For SystemOptions::resources.
struct ResourceTerm {
  std::string type;               ///< "package.Name".
  Access access = Access::kRead;  ///< kRead or kWrite.
};

/// A system parameter: the value of each of SystemOptions::resources, in that order.
class UntypedResources : public std::span<const Value> {
  friend detail::Bind<UntypedResources>;
  explicit UntypedResources(std::span<const Value> values) : std::span<const Value>(values) {}
};

template <>
struct detail::Bind<UntypedResources> {
  static constexpr Parameter kParameter{ParameterKind::kUntypedResources};
  static UntypedResources make(Argument argument) {
    return UntypedResources(argument.as_span<const Value>());
  }
};

}  // namespace holm
