#pragma once

#include "tools/packages/recipe.hpp"

namespace holm::tools {

/// Builds a package that has a CMakeLists.txt, in which the target `holm::sdk` is at hand.
BuildLog build_with_cmake(const Manifest& manifest, const BuildSite& site, Toolchain& toolchain);

}  // namespace holm::tools
