#include "tools/building/choose_recipe.hpp"

#include <absl/strings/str_cat.h>

#include <array>

#include "tools/building/cpp/cpp_recipes.hpp"
#include "tools/building/python/python_recipe.hpp"
#include "tools/building/rust/rust_recipe.hpp"

namespace holm::tools {
namespace {

// Each gives null unless the package is of its kind. The first that takes a package builds it.
constexpr std::array kRecipes{
    build_command_recipe, cmake_recipe, cpp_recipe, rust_recipe, run_command_recipe, python_recipe,
};

}  // namespace

std::unique_ptr<Recipe> choose_recipe(const Manifest& manifest) {
  const PackageFolder package(manifest);
  for (const auto detect : kRecipes) {
    if (std::unique_ptr<Recipe> recipe = detect(package)) return recipe;
  }
  for (const fs::path& file : package.files) {
    if (file.extension() == ".cc" || file.extension() == ".cxx") {
      throw Error(absl::StrCat(manifest.place.text(), ": no rule to build ", file.string(),
                               "; write *.cpp files, or set build = [...] and run = [...]"));
    }
  }
  return nullptr;
}

}  // namespace holm::tools
