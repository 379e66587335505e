#pragma once

#include "tools/building/recipe/recipe.hpp"

namespace holm::tools {

/// For a package with a Cargo.toml.
std::unique_ptr<Recipe> rust_recipe(const PackageFolder& package);

}  // namespace holm::tools
