#pragma once

#include <memory>

#include "tools/building/recipe/recipe.hpp"

namespace holm::tools {

/// Null for a package without a plugin. Throws if it has code that Holm cannot build. The manifest
/// must outlive the recipe.
std::unique_ptr<Recipe> choose_recipe(const Manifest& manifest);

}  // namespace holm::tools
