// The recipes that offer the C++ SDK. Each function gives null for a package of another kind.
#pragma once

#include "tools/building/recipe/recipe.hpp"

namespace holm::tools {

/// The manifest has `build`.
std::unique_ptr<Recipe> build_command_recipe(const PackageFolder& package);
/// A CMakeLists.txt, in which the target `holm::sdk` is at hand.
std::unique_ptr<Recipe> cmake_recipe(const PackageFolder& package);
/// *.cpp files.
std::unique_ptr<Recipe> cpp_recipe(const PackageFolder& package);
/// The manifest has `run`, and there is nothing to build.
std::unique_ptr<Recipe> run_command_recipe(const PackageFolder& package);

/// For the *.cpp files that a package exports. It makes kLibraryName, and no plugin.
std::unique_ptr<Recipe> cpp_library_recipe(const PackageFolder& package);
inline constexpr const char* kLibraryName = "exports.a";

/// What they share.
class CppSdkRecipe : public Recipe {
 public:
  [[nodiscard]] GeneratedFiles bindings(const BuildJob& job) const override;
  void describe(Digest& key, const BuildJob& job, const Toolchain& toolchain) const override;

 protected:
  using Recipe::Recipe;

  /// The bindings, the SDK, and what the package and its dependencies export.
  [[nodiscard]] std::vector<fs::path> include_folders(const BuildJob& job,
                                                      const Installation& holm) const;
  /// The toolchain's, and those of a sanitized build.
  static std::vector<std::string> compile_flags(const BuildJob& job, const Toolchain& toolchain);
};

}  // namespace holm::tools
