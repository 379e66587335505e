// Packages with a CMakeLists.txt.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "tools/os/error.hpp"
#include "tools/packages/cpp_recipes.hpp"

namespace holm::tools {
namespace {

std::string literal(const std::string& text) { return absl::StrCat(" [==[", text, "]==]"); }

// Included after each project() call, and also what find_package(Holm) finds.
std::string sdk_config(const BuildSite& site, const std::vector<fs::path>& include_folders,
                       const Installation& holm) {
  std::string includes;
  for (const fs::path& folder : include_folders) includes += literal(folder);
  std::string libraries;
  for (const fs::path& library : site.libraries) libraries += literal(library);
  return absl::StrCat(
      "if(NOT TARGET holm::sdk)\n"
      "  add_library(holm::sdk SHARED IMPORTED GLOBAL)\n"
      "  set_property(TARGET holm::sdk PROPERTY IMPORTED_LOCATION",
      literal(holm.sdk_library),
      ")\n"
      "  set_property(TARGET holm::sdk PROPERTY INTERFACE_INCLUDE_DIRECTORIES",
      includes,
      ")\n"
      "  set_property(TARGET holm::sdk PROPERTY INTERFACE_LINK_LIBRARIES",
      libraries, literal(holm.sdk_library),
      ")\n"
      "  set_property(TARGET holm::sdk PROPERTY INTERFACE_COMPILE_FEATURES cxx_std_20)\n"
      "endif()\n");
}

// The executable that is named after the package, or else the only one.
fs::path choose_program(const fs::path& programs, const std::string& package) {
  if (fs::is_regular_file(programs / package)) return programs / package;
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(programs, ignored)) found.push_back(entry.path());
  if (found.size() == 1) return found[0];
  throw Error(absl::StrCat("CMakeLists.txt builds ", found.size(),
                           " programs; make the plugin with add_executable(", package, " ...)"));
}

class CMakeRecipe : public CppSdkRecipe {
 public:
  explicit CMakeRecipe(const PackageFolder& package) : CppSdkRecipe(package) {}

  void describe(Digest& key, const BuildSite& site, const Toolchain& toolchain) const override {
    CppSdkRecipe::describe(key, site, toolchain);
    describe_files(key, manifest().folder, package().files);
  }

  BuildLog build(const BuildSite& site, Toolchain& toolchain) const override;

  std::optional<Launch> build_tests(const BuildSite& site, Toolchain& toolchain) const override {
    build(site, toolchain);
    const fs::path tree = tree_of(site, toolchain);
    if (!fs::exists(tree / "CTestTestfile.cmake")) return std::nullopt;
    return Launch{.command = {"ctest", "--test-dir", tree, "--output-on-failure"}};
  }

 private:
  // CMake's cache is tied to its paths and its compiler, so it starts afresh when they change.
  [[nodiscard]] fs::path tree_of(const BuildSite& site, const Toolchain& toolchain) const {
    const fs::path home = site.workspace / "cmake";
    return home /
           Digest(toolchain.identity()).add(manifest().folder.string()).add(home.string()).hex();
  }
};

BuildLog CMakeRecipe::build(const BuildSite& site, Toolchain& toolchain) const {
  const fs::path tree = tree_of(site, toolchain);
  if (!fs::exists(tree)) fs::remove_all(tree.parent_path());
  const fs::path config = tree / "holm/HolmConfig.cmake";
  const fs::path programs = tree / "holm/bin";
  const fs::path libraries = tree / "holm/lib";
  write_file(config, sdk_config(site, include_folders(site, toolchain.holm()), toolchain.holm()));
  // Linking again is cheap, and leaves no program behind from a target that was since renamed.
  fs::remove_all(programs);

  toolchain.run(
      {.command = {"cmake", "-S", manifest().folder, "-B", tree, "-G", "Ninja",
                   "-DCMAKE_CXX_FLAGS=" + absl::StrJoin(compile_flags(site, toolchain), " "),
                   "-DCMAKE_PROJECT_INCLUDE=" + config.string(),
                   "-DHolm_DIR=" + config.parent_path().string(),
                   "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=" + programs.string(),
                   "-DCMAKE_LIBRARY_OUTPUT_DIRECTORY=" + libraries.string(),
                   "-DCMAKE_BUILD_RPATH=$ORIGIN", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"},
       .environment = {"CXX=" + absl::StrJoin(toolchain.compiler(), " ")}});
  toolchain.run({.command = {"ninja", "-C", tree}});

  const auto replace = fs::copy_options::overwrite_existing;
  if (fs::exists(libraries))
    fs::copy(libraries, site.output, replace | fs::copy_options::recursive);
  fs::copy_file(choose_program(programs, manifest().name), site.output / manifest().name, replace);

  BuildLog log;
  const std::vector<std::string> lines =
      absl::StrSplit(toolchain.run({.command = {"ninja", "-C", tree, "-t", "deps"}}), '\n');
  for (const std::string& line : lines) {
    if (!line.starts_with("    ")) continue;
    const fs::path input = (tree / line.substr(4)).lexically_normal();
    if (!input.string().starts_with("/usr/include/") && !input.string().starts_with("/usr/lib/")) {
      log.inputs.insert(input);
    }
  }
  return log;
}

}  // namespace

std::unique_ptr<Recipe> cmake_recipe(const PackageFolder& package) {
  return package.has("CMakeLists.txt") ? std::make_unique<CMakeRecipe>(package) : nullptr;
}

}  // namespace holm::tools
