#include "tools/packages/recipe.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>

#include "tools/os/error.hpp"
#include "tools/packages/cpp_recipes.hpp"
#include "tools/packages/folders.hpp"
#include "tools/packages/python_recipe.hpp"
#include "tools/packages/rust_recipe.hpp"

namespace holm::tools {
namespace {

// Each gives null unless the package is of its kind. The first that takes a package builds it.
constexpr std::array kRecipes{
    build_command_recipe, cmake_recipe, cpp_recipe, rust_recipe, run_command_recipe, python_recipe,
};

}  // namespace

void BuildLog::warn(const std::string& text) {
  if (!warnings.empty() && !text.empty()) warnings += '\n';
  warnings += text;
}

PackageFolder::PackageFolder(const Manifest& manifest)
    : manifest(manifest), files(files_to_build(manifest)) {}

bool PackageFolder::has(const fs::path& file) const {
  return std::ranges::binary_search(files, file);
}

Start Recipe::start(const fs::path& files, const BuildSite& /*site*/) const {
  return {.command = {files / manifest().name}};
}

std::optional<Launch> Recipe::build_tests(const BuildSite& /*site*/,
                                          Toolchain& /*toolchain*/) const {
  return std::nullopt;
}

std::vector<CompileCommand> Recipe::compile_commands(const BuildSite& /*site*/,
                                                     const Toolchain& /*toolchain*/) const {
  return {};
}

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

void describe_files(Digest& key, const fs::path& folder, const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    const fs::path path = folder / file;
    std::error_code ignored;
    const bool executable =
        (fs::status(path, ignored).permissions() & fs::perms::owner_exec) != fs::perms::none;
    key.add(file.string()).add(executable ? "x" : "").add_file(path);
  }
}

bool has_changed_since(const fs::path& file, fs::file_time_type time) {
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(file, error);
  // A time in the future comes from another machine's clock, and tells nothing.
  return error || (written > time && written <= fs::file_time_type::clock::now());
}

}  // namespace holm::tools
