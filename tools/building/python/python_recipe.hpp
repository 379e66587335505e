#pragma once

#include <memory>

#include "tools/building/recipe/recipe.hpp"

namespace holm::tools {

/// Null unless the package has a plugin.py.
std::unique_ptr<Recipe> python_recipe(const PackageFolder& package);

}  // namespace holm::tools
