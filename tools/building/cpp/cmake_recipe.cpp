// Packages with a CMakeLists.txt.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "tools/building/cpp/cpp_recipes.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

std::string literal(const std::string& text) { return absl::StrCat(" [==[", text, "]==]"); }

// Included after each project() call, and also what find_package(Holm) finds. Its two variables
// are for the imported.cmake of each library in libs/.
std::string sdk_config(const BuildJob& job, const std::vector<fs::path>& include_folders,
                       const Installation& holm) {
  std::string includes;
  for (const fs::path& folder : include_folders) includes += literal(folder);
  std::string libraries;
  for (const fs::path& library : job.libraries) libraries += literal(library);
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
      "endif()\n"
      "set(HOLM_LIBS",
      literal(holm.source / "libs"),
      ")\n"
      "set(HOLM_ARCHIVES",
      literal(holm.sdk_library.parent_path()), ")\n");
}

// A header of libs/NAME comes with the archive libholm_NAME.a, which the compiler does not list.
// The system's files do not count, but an installed Holm may be among them.
void add_input(const fs::path& input, const Installation& holm, BuildLog& log) {
  const fs::path in_libs = shorten(input, holm.source / "libs");
  if (in_libs != input) {
    const fs::path archive =
        holm.sdk_library.parent_path() / ("libholm_" + in_libs.begin()->string() + ".a");
    if (fs::exists(archive)) log.inputs.insert(archive);
  } else if (input.string().starts_with("/usr/include/") ||
             input.string().starts_with("/usr/lib/")) {
    return;
  }
  log.inputs.insert(input);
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

  void describe(Digest& key, const BuildJob& job, const Toolchain& toolchain) const override {
    CppSdkRecipe::describe(key, job, toolchain);
    describe_files(key, manifest().folder, package().files);
  }

  BuildLog build(const BuildJob& job, Toolchain& toolchain) const override;

  std::optional<Launch> build_tests(const BuildJob& job, Toolchain& toolchain) const override {
    build(job, toolchain);
    const fs::path tree = tree_of(job, toolchain);
    if (!fs::exists(tree / "CTestTestfile.cmake")) return std::nullopt;
    return Launch{.command = {"ctest", "--test-dir", tree, "--output-on-failure"}};
  }

 private:
  // CMake's cache is tied to its paths and its compiler, so it starts afresh when they change.
  [[nodiscard]] fs::path tree_of(const BuildJob& job, const Toolchain& toolchain) const {
    const fs::path home = job.workspace / "cmake";
    return home /
           Digest(toolchain.identity()).add(manifest().folder.string()).add(home.string()).hex();
  }
};

BuildLog CMakeRecipe::build(const BuildJob& job, Toolchain& toolchain) const {
  const fs::path tree = tree_of(job, toolchain);
  if (!fs::exists(tree)) fs::remove_all(tree.parent_path());
  const fs::path config = tree / "holm/HolmConfig.cmake";
  const fs::path programs = tree / "holm/bin";
  const fs::path libraries = tree / "holm/lib";
  write_file(config, sdk_config(job, include_folders(job, toolchain.holm()), toolchain.holm()));
  // Linking again is cheap, and leaves no program behind from a target that was since renamed.
  fs::remove_all(programs);

  toolchain.run(
      {.command = {"cmake", "-S", manifest().folder, "-B", tree, "-G", "Ninja",
                   "-DCMAKE_CXX_FLAGS=" + absl::StrJoin(compile_flags(job, toolchain), " "),
                   "-DCMAKE_PROJECT_INCLUDE=" + config.string(),
                   "-DHolm_DIR=" + config.parent_path().string(),
                   "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=" + programs.string(),
                   "-DCMAKE_LIBRARY_OUTPUT_DIRECTORY=" + libraries.string(),
                   "-DCMAKE_BUILD_RPATH=$ORIGIN", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"},
       .environment = {"CXX=" + absl::StrJoin(toolchain.compiler(), " ")}});
  toolchain.run({.command = {"ninja", "-C", tree}});

  const auto replace = fs::copy_options::overwrite_existing;
  if (fs::exists(libraries)) fs::copy(libraries, job.output, replace | fs::copy_options::recursive);
  fs::copy_file(choose_program(programs, manifest().name), job.output / manifest().name, replace);

  BuildLog log;
  const std::vector<std::string> lines =
      absl::StrSplit(toolchain.run({.command = {"ninja", "-C", tree, "-t", "deps"}}), '\n');
  for (const std::string& line : lines) {
    if (line.starts_with("    "))
      add_input((tree / line.substr(4)).lexically_normal(), toolchain.holm(), log);
  }
  return log;
}

}  // namespace

std::unique_ptr<Recipe> cmake_recipe(const PackageFolder& package) {
  return package.has("CMakeLists.txt") ? std::make_unique<CMakeRecipe>(package) : nullptr;
}

}  // namespace holm::tools
